package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestNoticesCoverGoLibrariesAndFonts(t *testing.T) {
	var notices strings.Builder
	if err := writeNotices(&notices, "chat2048/cmd/chat2048", os.Environ()); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"The Go Authors", "go.etcd.io/bbolt/LICENSE v1.", "Apache License", "SIL OPEN FONT LICENSE"} {
		if !strings.Contains(notices.String(), want) {
			t.Errorf("the notices lack %q", want)
		}
	}
}

func TestOnlyTheProgramIsExecutable(t *testing.T) {
	var packed bytes.Buffer
	if err := writeTarGz(&packed, fstest.MapFS{"top/chat2048": {Mode: 0o600}, "top/docs/a.md": {Mode: 0o777}}); err != nil {
		t.Fatal(err)
	}
	plain, err := gzip.NewReader(&packed)
	if err != nil {
		t.Fatal(err)
	}
	modes := map[string]int64{}
	archive := tar.NewReader(plain)
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		modes[header.Name] = header.Mode
	}
	if diff := cmp.Diff(map[string]int64{"top/chat2048": 0o755, "top/docs/a.md": 0o644}, modes); diff != "" {
		t.Error(diff)
	}
}
