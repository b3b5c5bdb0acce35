package render_test

import (
	"errors"
	"flag"
	"testing"
)

// TestMain makes the property tests repeatable, and short enough for the race
// detector. Give -rapid.seed or -rapid.checks for other cases, or more.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "2048"), flag.Set("rapid.checks", "30")); err != nil {
		panic(err)
	}
	m.Run()
}
