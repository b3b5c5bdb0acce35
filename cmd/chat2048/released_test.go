//go:build unix && postgres && upgrade

package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"chat2048/internal/pgtest"
)

// A release is a commit whose commands, flags, settings, buttons and store work in every later one.
type release struct {
	commit string
	format int
	// program is the path of its build.
	program string
}

func releases() []release {
	return []release{
		{commit: "5365827cb933385ca54dc6af30d5a222b52b3d23", format: 1},
		{commit: "9919af0f3195849b320fb4a63d60d8bce4045564", format: 2},
	}
}

// buildReleased builds a commit from git, and returns the program's path.
func buildReleased(t *testing.T, commit string) string {
	t.Helper()
	dir := t.TempDir()
	for _, cmd := range []*exec.Cmd{
		exec.Command("../../.ci/released", commit, dir),
		exec.Command("go", "build", "-C", dir, "-buildvcs=false", "./cmd/chat2048"),
	} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
	}
	return filepath.Join(dir, "chat2048")
}

// TestReleased holds today's program to all that each release offered.
func TestReleased(t *testing.T) {
	for _, r := range releases() {
		t.Run(r.commit[:7], func(t *testing.T) {
			t.Parallel()
			r.program = buildReleased(t, r.commit)
			testRelease(t, r)
		})
	}
}

func testRelease(t *testing.T, r release) {
	tests := map[string]func(t *testing.T){
		"commands and flags": func(t *testing.T) { testReleasedCommands(t, r.program) },
		"settings":           func(t *testing.T) { testReleasedSettings(t, r.program) },
		"upgrade on a file":  func(t *testing.T) { testUpgrade(newMachine(t), r) },
		"upgrade on PostgreSQL": func(t *testing.T) {
			testUpgrade(newMachine(t).with("CHAT2048_STORE_URL="+pgtest.Start(t).URL(t)), r)
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// finishProgram runs another program than today's to its end, and returns all that it printed.
func (m machine) finishProgram(program string, args ...string) (output string, err error) {
	cmd := exec.CommandContext(m.t.Context(), program, args...)
	cmd.Dir, cmd.Env = m.dir, m.environ
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// listed returns the first group of each match of a pattern, of which there must be one.
func listed(t *testing.T, text, pattern string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return found
}

func testReleasedCommands(t *testing.T, released string) {
	const flag = `(?m)^ +(?:-\w, )?(--[\w-]+=?)`
	m := newMachine(t)
	help := func(args ...string) string {
		text, err := m.finishProgram(released, append(args, "--help")...)
		if err != nil {
			t.Fatalf("%v: %s", err, text)
		}
		return text
	}
	for _, command := range listed(t, help(), `(?m)^  ([a-z][\w-]*)  `) {
		then, now := help(command), m.succeed(command, "--help")
		if !strings.HasPrefix(now, "Usage: chat2048 "+command+" ") {
			t.Errorf("the command %s is gone", command)
			continue
		}
		flags := listed(t, now, flag)
		for _, name := range listed(t, then, flag) {
			if !slices.Contains(flags, name) {
				t.Errorf("%s has lost the flag %s", command, name)
			}
		}
		leastThen, mostThen := arguments(then)
		if least, most := arguments(now); least > leastThen || most < mostThen {
			t.Errorf("%s took %d to %d arguments, and now takes %d to %d", command, leastThen, mostThen, least, most)
		}
	}
}

// arguments counts those in a usage line, as in "export [<player>] [flags]".
func arguments(help string) (least, most int) {
	usage, _, _ := strings.Cut(help, "\n")
	return strings.Count(usage, " <"), strings.Count(usage, "<")
}

// testReleasedSettings learns the keys and their choices from what the released program says it expected.
func testReleasedSettings(t *testing.T, released string) {
	m := newMachine(t)
	expected := func(content string) (choices []string) {
		refusal, _ := m.finishProgram(released, "config", "--config", m.write("asked.yaml", content)) // it is meant to fail
		if match := regexp.MustCompile(`expected ((?:\w+, )*(?:\w+ or )?\w+)(, not "\?")?\n`).FindStringSubmatch(refusal); match != nil {
			return regexp.MustCompile(`, | or `).Split(match[1], -1)
		}
		return nil
	}
	var keys []string
	for _, section := range expected("unknown: 1") {
		for _, name := range expected(section + ":\n  unknown: 1") {
			keys = append(keys, section+"."+name)
		}
	}
	printed, err := m.finishProgram(released, "config")
	if names := listed(t, printed, `(?m)^  (\w+):`); err != nil || len(keys) < len(names) {
		t.Fatalf("the released program named only %v, but printed (%v):\n%s", keys, err, printed)
	}
	m.succeed("config", "--config", m.write("printed.yaml", printed))

	for _, key := range keys {
		variable := "CHAT2048_" + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
		for _, value := range append(expected(key+`: "?"`), "") {
			status, _, complaint := m.with(variable+"="+value).finish("config", "--config", m.write("one.yaml", key+": "+value))
			if status != exitOK || strings.Contains(complaint, variable) {
				t.Errorf("%s: %q no longer works: %s", key, value, complaint)
			}
		}
	}
}
