package main

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"go.uber.org/goleak"

	"chat2048/store"
)

// asProgram makes the test binary the program itself, for tests that need a real process.
const asProgram = "RUN_AS_CHAT2048"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	goleak.VerifyTestMain(m)
}

func TestHelpAndTheManualListEveryCommand(t *testing.T) {
	m := newMachine(t)
	settings, coach := repositoryFile(t, "docs/settings.md"), repositoryFile(t, "docs/coach.md")
	help := m.succeed("--help")
	for _, command := range kong.Must(new(commandLine)).Model.Children {
		if command.Target.Type() != reflect.TypeFor[startCmd]() {
			expectIn(t, help, "\n  "+command.Name+" ")
			if !strings.Contains(settings, "| `chat2048 "+command.Name) && !strings.Contains(coach, "chat2048 "+command.Name) {
				t.Errorf("the manual lacks the command %s", command.Name)
			}
			expectIn(t, m.succeed("help", command.Name), "Usage: chat2048 "+command.Name)
		}
	}
}

func TestVersionNeedsNoSettings(t *testing.T) {
	m := newMachine(t).with("CHAT2048_GAME_STYLE=broken")
	for _, arg := range []string{"version", "--version"} {
		expectIn(t, m.succeed(arg), "chat2048 ", "commit ", fmt.Sprint("store format ", store.FormatVersion))
	}
}

func TestConfigMasksSecrets(t *testing.T) {
	m := newMachine(t).withTelegram().with("CHAT2048_DISCORD_TOKEN=Bot "+hush, "CHAT2048_NO_SUCH_SETTING=1",
		"CHAT2048_STORE_URL=postgres://me:"+hush+"@127.0.0.1/games", "CHAT2048_WEBHOOK_LISTEN=8048")
	status, stdout, stderr := m.finish("config", "--config", m.write("other.yaml", "game:\n  style: emoji"))
	if status != exitOK || strings.Count(stdout, `token: "********"`) != 2 {
		t.Errorf("status %d:\n%s", status, stdout)
	}
	expectIn(t, stdout, "game:\n  style: emoji\n", "postgres://me:********@127.0.0.1/games", "pacing: true")
	expectIn(t, stderr, "CHAT2048_NO_SUCH_SETTING is not a setting", "nothing would arrive")
}

func TestMistakesGetOneClearLine(t *testing.T) {
	m := newMachine(t)
	m.fail("unexpected argument sevre", "sevre")
	m.fail("unknown flag --confg", "--confg", "x")
	m.fail("unexpected argument postgres://me:********@", "postgres://me:"+hush+"@127.0.0.1/games")
	m.fail(`expected "<file>"`, "backup")
	m.fail("such as telegram:101", "forget", "101")
	m.fail("such as telegram:101", "export", "")
	m.fail("missing.yaml", "config", "--config", m.path("missing.yaml"))
	m.fail("bad.yaml:2: game.style: expected", "--config", m.write("bad.yaml", "game:\n  style: fancy"))
	m.fail("no token", "serve")
	m.fail("needs ops.listen", "health")
	m.withTelegram().with("CHAT2048_WEBHOOK_URL=https://bot.example.org").fail("needs webhook.listen", "serve")
	m.with("HOME=", "CHAT2048_STORE_PATH=").fail("set store.path")
	if _, err := os.Stat(m.storeFile); err == nil {
		t.Error("a mistake created the store")
	}
}
