package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestVariablesInPathsAreExpanded(t *testing.T) {
	home := t.TempDir()
	write(t, home, "token", "12345:secret-one")
	write(t, home, "mine.yaml", "game.style: text")
	for _, start := range []string{"~", "$HOME", "${HOME}", "%APPDATA%", "$env:APPDATA", "$APPDATA"} {
		environ := []string{"HOME=" + home, "APPDATA=" + home}
		inFile := mustLoad(t, "store.path: '"+start+"/games.db'\nbackup.dir: '"+start+"'\ntelegram.token_file: '"+start+"/token'", environ...)
		inEnv, err := Load("", append(environ, "CHAT2048_STORE_PATH="+start+"/games.db", "CHAT2048_BACKUP_DIR="+start,
			"CHAT2048_TELEGRAM_TOKEN_FILE="+start+"/token", "CHAT2048_CONFIG="+start+"/mine.yaml"))
		if err != nil || inEnv.Game.Style != "text" {
			t.Fatalf("%s: %+v, %v", start, inEnv, err)
		}
		for _, c := range []*Config{inFile, inEnv} {
			if c.Store.Path != filepath.Join(home, "games.db") || c.Backup.Dir != home || c.Telegram.Token != "12345:secret-one" {
				t.Errorf("%s: got %+v", start, c)
			}
		}
	}
}

func TestAPathThatCannotBeExpandedIsRefused(t *testing.T) {
	for _, path := range []string{"~/a.db", "$HOME/a.db", "/srv/${UNSET}/a.db", "%APPDATA%/a.db", "~ann/a.db", "$(pwd)/a.db", "${DATA:-/srv}/a.db", "%h/a.db"} {
		_, err := loadText(t, "", "CHAT2048_STORE_PATH="+path)
		if err == nil || !strings.Contains(err.Error(), "CHAT2048_STORE_PATH") || !strings.Contains(err.Error(), "out in full") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestAStoreUnderALiteralVariableStaysInUse(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("$HOME", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{write(t, "$HOME", "games.db", "games"), "100%.db", "c$/a.db", "a~b.db"} {
		if c := mustLoad(t, "", "HOME=/home/ann", "CHAT2048_STORE_PATH="+path); c.Store.Path != filepath.FromSlash(path) {
			t.Errorf("%s became %s", path, c.Store.Path)
		}
	}
}

func TestTheSettingsFileIsFoundUnderItsOtherNames(t *testing.T) {
	for _, name := range []string{"config.yml", "Config.yaml", "config.yaml.txt"} {
		t.Chdir(t.TempDir())
		write(t, ".", name, "game.style: text")
		if c, err := Load("", nil); err != nil || c.Game.Style != "text" || len(c.Warnings) > 0 {
			t.Errorf("%s: %+v, %v", name, c, err)
		}
	}
	write(t, ".", "config.yml", "game.style: emoji")
	if _, err := Load("", nil); err == nil || !strings.Contains(err.Error(), "config.yaml.txt or config.yml") {
		t.Errorf("with two files, got %v", err)
	}
	write(t, ".", "config.yaml", "game.style: picture")
	if c, err := Load("", nil); err != nil || c.Game.Style != "picture" || !strings.Contains(strings.Join(c.Warnings, "\n"), "config.yml is ignored") {
		t.Errorf("beside config.yaml: %+v, %v", c, err)
	}
}
