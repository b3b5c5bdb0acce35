// Package porttest finds ports for the servers that tests start in other processes.
package porttest

import (
	"net"
	"testing"
)

// Reserve returns a loopback address at which nothing listens, for a server that must be told its address
// before it starts. The server may stop and listen there again. Until the test ends, a listener that
// asks for any free port is never given this one.
//
// An open connection holds the port. It does not hinder a listener that names the port and sets
// SO_REUSEADDR, which servers do.
func Reserve(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	address := listener.Addr().String()
	caller, err := net.Dial("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { caller.Close() })
	holder, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { holder.Close() })
	return address
}
