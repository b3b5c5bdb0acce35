package render_test

import (
	"flag"
	"testing"
)

// TestMain makes the property tests repeatable. Give -rapid.seed for other cases.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "2048"); err != nil {
		panic(err)
	}
	m.Run()
}
