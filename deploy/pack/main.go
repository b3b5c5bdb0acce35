// Command pack builds a release into dist/: an archive for each target, a Debian package
// for each Linux target, and their checksums. `make dist` runs it from the repository's root.
//
// It is written in Go so that a release needs no tar, zip or sha256sum, on any system.
package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	program = "./cmd/chat2048"
	distDir = "dist"
)

type release struct {
	version, ldflags string
	nfpm             []string
}

type target struct{ os, arch string }

func (t target) environ() []string {
	return append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch)
}

func main() {
	var r release
	flag.StringVar(&r.version, "version", "0.0.0-unknown", "the version in the files' names")
	flag.StringVar(&r.ldflags, "ldflags", "", "flags for the linker")
	nfpm := flag.String("nfpm", "nfpm", "the command that runs nfpm; empty for no Debian packages")
	onlyNotices := flag.Bool("notices", false, "only print the licence notices of a build for this machine")
	flag.Parse()
	r.nfpm = strings.Fields(*nfpm)

	var err error
	if *onlyNotices {
		err = writeNotices(os.Stdout, program, os.Environ())
	} else {
		err = r.pack(flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func (r release) pack(targets []string) error {
	if err := errors.Join(os.RemoveAll(distDir), os.Mkdir(distDir, 0o755)); err != nil {
		return err
	}
	for _, name := range targets {
		goos, goarch, ok := strings.Cut(name, "/")
		if !ok {
			return fmt.Errorf("expected a target such as linux/amd64, not %q", name)
		}
		fmt.Println("packing", name)
		if err := r.packTarget(target{goos, goarch}); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return writeChecksums(distDir)
}

func (r release) packTarget(t target) error {
	scratch, err := os.MkdirTemp("", "chat2048-pack")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	name := fmt.Sprintf("chat2048_%s_%s_%s", r.version, t.os, t.arch)
	stage := filepath.Join(scratch, name)
	if err := r.stage(t, stage); err != nil {
		return err
	}
	if t.os == "windows" {
		return writeArchive(filepath.Join(distDir, name+".zip"), os.DirFS(scratch), writeZip)
	}
	if err := writeArchive(filepath.Join(distDir, name+".tar.gz"), os.DirFS(scratch), writeTarGz); err != nil {
		return err
	}
	if t.os != "linux" || len(r.nfpm) == 0 {
		return nil
	}
	// nfpm itself is built for this machine, so the target goes by other names than GOOS and GOARCH.
	environ := append(os.Environ(), "STAGE="+stage, "ARCH="+t.arch, "VERSION="+r.version,
		"MAINTAINER="+cmp.Or(os.Getenv("MAINTAINER"), "The chat2048 project"))
	deb := filepath.Join(distDir, name+".deb")
	return command(environ, append(r.nfpm, "package", "--config", "deploy/debian/nfpm.yaml", "--target", deb)...).Run()
}

// stage fills dir with all that an archive holds.
func (r release) stage(t target, dir string) error {
	if err := os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "config.example.yaml"} {
		data, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	notices, err := os.Create(filepath.Join(dir, "THIRD-PARTY-NOTICES.txt"))
	if err != nil {
		return err
	}
	if err := errors.Join(writeNotices(notices, program, t.environ()), notices.Close()); err != nil {
		return err
	}
	return command(t.environ(), "go", "build", "-trimpath", "-ldflags", r.ldflags, "-o", dir, program).Run()
}

func command(environ []string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stderr = environ, os.Stderr
	return cmd
}

// writeChecksums writes a file that `sha256sum -c` reads.
func writeChecksums(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums []byte
	for _, e := range entries {
		data, err := fs.ReadFile(os.DirFS(dir), e.Name())
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), e.Name())
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}
