package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A linked package is as `go list` describes it.
type linked struct {
	ImportPath, Dir string
	// Module is nil for the standard library.
	Module *module
}

type module struct {
	Path, Version, Dir string
	Main               bool
}

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents|ofl)([-_]\w+)?(\.txt|\.md)?$`)

// writeNotices writes the licences of all that is linked into a program, embedded fonts included.
func writeNotices(w io.Writer, program string, environ []string) error {
	listing, err := command(environ, "go", "list", "-deps", "-json=ImportPath,Dir,Module", program).Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	goroot, err := command(environ, "go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	standard := &module{Path: "Go", Dir: strings.TrimSpace(string(goroot))}
	files := map[string]string{} // by title
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p linked
		if err := packages.Decode(&p); err != nil {
			return err
		}
		if err := p.addNotices(files, cmp.Or(p.Module, standard)); err != nil {
			return err
		}
	}
	text := []byte("chat2048 includes the following works of others, under these terms.\n" +
		"The source of each module is at its path and version: go mod download PATH@VERSION\n")
	for _, title := range slices.Sorted(maps.Keys(files)) {
		notice, err := os.ReadFile(files[title])
		if err != nil {
			return err
		}
		text = fmt.Appendf(text, "\n\n%s\n%s\n\n%s\n", title, strings.Repeat("=", len(title)), bytes.TrimSpace(notice))
	}
	_, err = w.Write(text)
	return err
}

// addNotices looks in each directory from the package's up to its module's, since a part may have terms of its own.
func (p linked) addNotices(files map[string]string, m *module) error {
	found := false
	add := func(file string) {
		found = true
		within := filepath.ToSlash(strings.TrimPrefix(file, m.Dir))
		files[strings.TrimSpace(m.Path+within+" "+m.Version)] = file
	}
	for dir := p.Dir; len(dir) >= len(m.Dir); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if !e.IsDir() && noticeName.MatchString(e.Name()) {
				add(filepath.Join(dir, e.Name()))
			}
		}
	}
	// Some distributions move Go's own LICENSE away. The golang.org/x modules carry the same text.
	if !found && !m.Main && p.Module != nil {
		return fmt.Errorf("%s has no licence file under %s", p.ImportPath, m.Dir)
	}
	return nil
}
