package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"chat2048/store"
)

// The Makefile has the linker set these. Any other build falls back on the build information that Go embeds.
var version, commit string

func buildVersion() (release, revision string) {
	release, revision = version, commit
	if info, ok := debug.ReadBuildInfo(); ok {
		if info.Main.Version != "(devel)" {
			release = cmp.Or(release, info.Main.Version)
		}
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" {
				revision = cmp.Or(revision, s.Value)
			}
		}
	}
	return cmp.Or(release, "devel"), cmp.Or(revision, "unknown")
}

func versionLine() string {
	release, revision := buildVersion()
	return fmt.Sprintf("chat2048 %s (commit %s, store format %d, %s %s/%s)",
		release, revision, store.FormatVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

type versionCmd struct{}

func (versionCmd) Run(con *console) error {
	_, err := fmt.Fprintln(con.out, versionLine())
	return err
}
