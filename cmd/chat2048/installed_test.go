//go:build unix && installed

package main

import (
	"os"
	"testing"
)

// TestInstalledCopyPlays runs the program at $INSTALLED_PROGRAM as a new user would: with
// an empty home, no settings but a free port, and no checkout in sight.
func TestInstalledCopyPlays(t *testing.T) {
	program := os.Getenv("INSTALLED_PROGRAM")
	if program == "" {
		t.Fatal("set INSTALLED_PROGRAM to the path of an installed chat2048")
	}
	m := machine{t: t, dir: t.TempDir()}
	m = m.with("HOME="+m.dir, "CHAT2048_WEB_LISTEN=0")
	playAcrossARestart(func() *running { return m.spawnProgram(program).running })
}
