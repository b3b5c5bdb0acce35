package porttest

import (
	"net"
	"testing"
)

func listenBriefly(t *testing.T, address string) string {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestAReservedPortGoesOnlyToWhoeverNamesIt(t *testing.T) {
	reserved := map[string]bool{}
	for range 50 {
		address := Reserve(t)
		reserved[address] = true
		listenBriefly(t, address)
		listenBriefly(t, address)
	}
	// Linux chooses among some 7,000 ports, so about 35 of these would land on one that was merely closed.
	for range 5000 {
		if address := listenBriefly(t, "127.0.0.1:0"); reserved[address] {
			t.Fatalf("%s was given away", address)
		}
	}
}
