package main

import (
	"fmt"
	"os"
	"regexp"
	"testing"
)

// These hold the files in deploy/ to the program and to each other. None of them runs Docker or systemd.

func repositoryFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSupervisorsDoNotRestartInVain(t *testing.T) {
	expectIn(t, repositoryFile(t, "deploy/debian/chat2048.service"), fmt.Sprintf("\nRestartPreventExitStatus=%d %d", exitUsage, exitNeedsOperator))
	expectIn(t, repositoryFile(t, "deploy/compose.yaml"), "command: [serve, --hold]")
}

func TestTheContainersUserOwnsItsTemporaryDirectory(t *testing.T) {
	owner := regexp.MustCompile(`USER (\d+):(\d+)`).FindStringSubmatch(repositoryFile(t, "deploy/Dockerfile"))
	if owner == nil {
		t.Fatal("the image has no user")
	}
	expectIn(t, repositoryFile(t, "deploy/compose.yaml"), fmt.Sprintf("/tmp:uid=%s,gid=%s", owner[1], owner[2]))
}

// Only a .dockerignore at the root of the context is read by every builder.
func TestTheBuildContextLeavesOutSecretsAndStores(t *testing.T) {
	expectIn(t, repositoryFile(t, ".dockerignore"), "\n*", "\n**/.env", "\n**/config.yaml", "\n**/*.db")
}
