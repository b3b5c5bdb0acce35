package config

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

const (
	cleanFile = `# Mine, café
telegram:
  token: 12345:secret-one
  api_url: http://127.0.0.1:81
game:
  style: text
backup:
  keep: 3
limits:
  pacing: false
ops:
  listen: 127.0.0.1:9048
`
	publicKey = "1111111111111111111111111111111111111111111111111111111111111e11" // YAML takes it for a number
)

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	file := filepath.Join(dir, name)
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func loadText(t *testing.T, content string, environ ...string) (*Config, error) {
	t.Helper()
	return Load(write(t, t.TempDir(), "config.yaml", content), environ)
}

func mustLoad(t *testing.T, content string, environ ...string) *Config {
	t.Helper()
	c, err := loadText(t, content, environ...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	want := mustLoad(t, "")
	want.Telegram.Token, want.Telegram.APIURL = "12345:secret-one", "http://127.0.0.1:81"
	want.Game.Style, want.Backup.Keep, want.Limits.Pacing, want.Ops.Listen = "text", 3, false, "127.0.0.1:9048"

	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanFile) }
	for name, content := range map[string]string{
		"clean":              cleanFile,
		"byte-order mark":    "\ufeff" + cleanFile,
		"CRLF":               edit("\n", "\r\n"),
		"CR":                 edit("\n", "\r"),
		"UTF-16 LE":          asUTF16("\ufeff"+edit("\n", "\r\n"), binary.LittleEndian),
		"UTF-16 BE":          asUTF16("\ufeff"+cleanFile, binary.BigEndian),
		"marked Latin-1":     "\ufeff" + edit("é", "\xe9"),
		"Latin-1 comment":    edit("é", "\xe9"),
		"letter case":        edit("telegram", "Telegram", "style: text", "STYLE: Text", "false", "FALSE"),
		"full width":         edit("text", "ｔｅｘｔ", "keep: 3", "keep: ３", "1:9048", "1：９０４８"),
		"camel case":         edit("api_url", "apiUrl"),
		"quoted":             edit("3\n", "\"3\"\n", "false", "'false'", "game:", `"game":`),
		"no for false":       edit("false", "no"),
		"empty sections":     cleanFile + "discord:\nweb: {}\nstore: ~\nlog:\n  level:\n",
		"repeated section":   edit("  api_url", "telegram:\n  api_url"),
		"dotted key":         edit("game:\n  style", "game.style"),
		"flow style":         edit("game:\n  style: text", "game: {style: text}"),
		"document markers":   "%YAML 1.2\n---\n" + cleanFile + "...\n",
		"no final newline":   strings.TrimSpace(cleanFile),
		"trailing blanks":    edit("\n", " \t\n\t\n"),
		"comments":           edit("text\n", "text # plain\n\t# really\n"),
		"no-break spaces":    edit("  ", "\u00a0\u00a0"),
		"port alone":         edit("127.0.0.1:9048", "9048"),
		"trailing slash":     edit(":81", ":81/"),
		"token in a block":   edit("token: ", "token: |\n    "),
		"token with a space": edit("12345:secret-one", `" 12345:secret-one\n"`),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, mustLoad(t, content)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestMistakesGetTheFileTheLineAndWhatWasExpected(t *testing.T) {
	for content, want := range map[string]string{
		"game:\n  colour: red":                          `:2: unknown key "game.colour"; expected style`,
		"\n# a note\ngaem:\n  style: text":              `:3: unknown key "gaem"; expected telegram, discord, game,`,
		"telegram:\ntoken: 1:hush":                      `:2: unknown key "token"; expected it to be indented`,
		"game:\n\tstyle: text":                          ":2: expected spaces to indent the line, not a tab",
		"game:\r\n\r\n  style: fancy":                   `:3: game.style: expected auto, text, emoji, picture or animated, not "fancy"`,
		"limits:\n  pacing: maybe":                      ":2: limits.pacing: expected true or false",
		"backup:\n  keep: -1":                           ":2: backup.keep: expected a whole number",
		"web:\n  listen: localhost":                     ":2: web.listen: expected host:port",
		"app:\n  url: http://example.org":               ":2: app.url: expected an https URL",
		"app:\n  url: https://example.org//a":           ":2: app.url: expected a plain path",
		"game:\n  time_zone: Mars/Olympus":              ":2: game.time_zone: expected the IANA name",
		"discord:\n  client_secret: hush hush":          ":2: discord.client_secret: expected the token alone",
		"web:\n  listen: 99999":                         ":2: web.listen: expected host:port",
		"discord:\n  activity_in: 12, My Server":        `:2: discord.activity_in: expected all, or the ids of servers`,
		"game:\n  style: [text]":                        ":2: game.style: expected one plain value",
		"game:\n  style: text\n  Style: auto":           ":3: game.style: expected only one of this and",
		"discord:\n  public_key: abc":                   ":2: discord.public_key: expected the application's public key",
		"telegram:\n  token:1:hush":                     `:2: expected "key: value" with a space after the colon`,
		"telegram:\n  token: \"1:hush":                  `:2: expected "key: value"`,
		"telegram:\n  token: “1:hush”":                  ":2: telegram.token: expected the value without the quotes",
		"telegram:\n  token: 1:hush hush":               ":2: telegram.token: expected the token alone",
		asUTF16(cleanFile, binary.LittleEndian):         ":1: expected a file saved as UTF-8, or as UTF-16 with a byte-order mark",
		"telegram:\n  token_file: 1:hush":               ":2: telegram.token_file: cannot read the file that it names",
		"telegram:\n  api_url: https://host/bot1:hush":  ":2: telegram.api_url: expected a scheme and a host alone",
		"store:\n  url: mysql://me:hush@host/db":        ":2: store.url: expected a PostgreSQL URL",
		"store:\n  path: postgres://u:pw@h/db":          ":2: store.path: expected a file; a database's URL belongs in store.url",
		"store:\n  path: caf\xe9.db":                    ":2: store.path: expected a file saved as UTF-8",
		"store:\n  path: \"C:\\temp\\new.db\"":          ":2: store.path: expected one line of text",
		"webhook:\n  url: bot.example.org":              ":2: webhook.url: expected a URL",
		"```yaml\ngame.style: text\n```":                ":1: expected the settings alone, without the ``` lines",
		"- telegram":                                    `:1: expected "key: value"`,
		"CHAT2048_TELEGRAM_TOKEN=1:hush\nOTHER=value\n": `:1: expected "key: value"`,
	} {
		_, err := loadText(t, content)
		if err == nil || !strings.Contains(err.Error(), "config.yaml"+want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v, want %s and no secret", content, err, want)
		}
	}
}

func TestEnvironmentComesLast(t *testing.T) {
	c := mustLoad(t, cleanFile, "CHAT2048_GAME_STYLE=Emoji", "CHAT2048_TELEGRAM_TOKEN=", "CHAT2048_OPS_LISTEN=off",
		"CHAT2048_DISCORD_TOKEN= Bot a.b.c\n", "CHAT2048_GAME_STYEL=text", "PATH=/bin")
	got := []string{c.Game.Style, c.Telegram.Token, c.Ops.Listen, c.Discord.Token, strings.Join(c.Warnings, ";")}
	want := []string{"emoji", "12345:secret-one", "", "a.b.c", "CHAT2048_GAME_STYEL is not a setting, and is ignored"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if _, err := loadText(t, "", "CHAT2048_LIMITS_PACING=2"); err == nil || !strings.HasPrefix(err.Error(), "CHAT2048_LIMITS_PACING: expected") {
		t.Errorf("a bad variable gave %v", err)
	}
}

func TestStrayQuotesAreRefusedByName(t *testing.T) {
	for _, key := range append(new(Config).keys(), "config") {
		for _, value := range []string{`"/data/hush"`, `'/data/hush'`, `“/data/hush”`, `"/data/hush`, `/data/hush"`, `""`} {
			_, err := Load("", []string{variable(key) + "=" + value})
			if err == nil || !strings.HasPrefix(err.Error(), variable(key)+": expected the value without the quotes") || strings.Contains(err.Error(), "hush") {
				t.Errorf("%s=%s gave %v", variable(key), value, err)
			}
		}
	}
	const database, path = "host=db password='a b'", "/data/Ann's/games.db"
	if c := mustLoad(t, "", "CHAT2048_STORE_URL="+database, "CHAT2048_STORE_PATH="+path); c.Store.URL != database || !strings.Contains(c.Store.Path, "Ann's") {
		t.Errorf("quotes within a value gave %+v", c.Store)
	}
}

func TestFilesPastALimitAreRefused(t *testing.T) {
	var staircase, laughs strings.Builder
	for i := range 500 {
		fmt.Fprintf(&staircase, "%*sa:\n", i, "")
	}
	laughs.WriteString("game.style: &a0 [x]\n")
	for i := range 30 {
		fmt.Fprintf(&laughs, "game.style: &a%d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	const tooDeep, tooMany = "at most 8 levels of nesting", "at most 1000 keys, values and punctuation marks"
	for name, tc := range map[string]struct{ content, want string }{
		"brackets":      {"game: " + strings.Repeat("[", 100_000), tooDeep},
		"braces":        {"game: " + strings.Repeat("{a: ", 50_000), tooDeep},
		"dashes":        {strings.Repeat("- ", 100_000), tooDeep},
		"explicit keys": {strings.Repeat("? ", 100_000), tooDeep},
		"one line":      {strings.Repeat("a: ", 50_000), tooDeep},
		"indentation":   {staircase.String(), tooDeep},
		"anchors":       {"game: " + strings.Repeat("&a ", 50_000), tooMany},
		"tags":          {"game: " + strings.Repeat("!t ", 50_000), tooMany},
		"keys":          {strings.Repeat("game:\n", 40_000), tooMany},
		"aliases":       {laughs.String(), ":1: game.style: expected one plain value"},
		"a long key":    {strings.Repeat("a", 100_000) + ": [a, a]", "at most 4096 bytes"},
		"a long file":   {strings.Repeat("#\n", 200_000), "at most 256 KiB"},
	} {
		if _, err := loadText(t, tc.content); err == nil || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %.200v, want one line with %q", name, err, tc.want)
		}
	}
}

func TestWhichFileIsRead(t *testing.T) {
	t.Chdir(t.TempDir())
	expect := func(want, flag string, environ ...string) {
		t.Helper()
		if c, err := Load(flag, environ); err != nil || c.Game.Style != want {
			t.Errorf("got %+v, %v; want the style %s", c, err, want)
		}
	}
	expect("auto", "")
	write(t, ".", "config.yaml", "game.style: text")
	expect("text", "")
	variable := "CHAT2048_CONFIG=" + write(t, ".", "variable.yaml", "game.style: emoji")
	expect("emoji", "", variable)
	expect("picture", write(t, ".", "flag.yaml", "game.style: picture"), variable)
	if _, err := Load("missing.yaml", nil); err == nil || !strings.Contains(err.Error(), "missing.yaml") {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestSecretsInFiles(t *testing.T) {
	dir := t.TempDir()
	secret := write(t, dir, "token", asUTF16("\ufeff1:from-file\r\n", binary.LittleEndian))
	c, err := Load(write(t, dir, "config.yaml", "discord:\n  token_file: token\ntelegram:\n  token: 1:overridden"),
		[]string{"CHAT2048_TELEGRAM_TOKEN_FILE=" + secret})
	if err != nil || c.Telegram.Token != "1:from-file" || c.Discord.Token != "1:from-file" {
		t.Errorf("got %+v, %v", c, err)
	}
	for want, environ := range map[string][]string{
		"only one": {"CHAT2048_TELEGRAM_TOKEN=1:a", "CHAT2048_TELEGRAM_TOKEN_FILE=" + secret},
		"is empty": {"CHAT2048_STORE_URL_FILE=" + write(t, dir, "empty", "\n")},
	} {
		if _, err := loadText(t, "", environ...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", environ, err, want)
		}
	}
}

func TestPaths(t *testing.T) {
	dir, home := t.TempDir(), t.TempDir()
	c, err := Load(write(t, dir, "config.yaml", "store.path: my.db\nbackup.dir: ~/saved"), []string{"HOME=" + home})
	if err != nil || c.Store.Path != filepath.Join(dir, "my.db") || c.BackupDir() != filepath.Join(home, "saved") {
		t.Errorf("got %+v, %v", c, err)
	}
	for _, tc := range []struct {
		goos string
		env  environment
		want string
	}{
		{"linux", environment{"HOME": home}, filepath.Join(home, ".local/share/chat2048/games.db")},
		{"linux", environment{"HOME": home, "XDG_DATA_HOME": dir}, filepath.Join(dir, "chat2048/games.db")},
		{"darwin", environment{"HOME": home}, filepath.Join(home, "Library/Application Support/chat2048/games.db")},
		{"windows", environment{"LOCALAPPDATA": dir}, filepath.Join(dir, "chat2048/games.db")},
		{"linux", nil, ""},
	} {
		if got := tc.env.defaultStore(tc.goos); got != tc.want {
			t.Errorf("%s with %v: got %q, want %q", tc.goos, tc.env, got, tc.want)
		}
	}
}

func TestConflicts(t *testing.T) {
	const (
		telegram = "telegram.token: 1:a\n"
		discord  = "discord.token: a.b.c\n"
		listen   = "webhook.listen: 8048\n"
		hook     = "webhook.url: https://example.org/bot/\n"
		key      = "discord.public_key: " + publicKey + "\n"
		plain    = "webhook.url: http://example.org\n"
	)
	for content, want := range map[string]string{
		telegram + discord + listen + hook + key:                      "",
		discord + listen + hook + key:                                 "",
		telegram + discord + listen + hook + "discord.controls: both": "",
		telegram + listen + plain + "telegram.api_url: http://own":    "",
		telegram + listen:       "nothing would arrive",
		telegram + hook:         "webhook.url needs webhook.listen",
		discord + key:           "discord.public_key needs webhook.listen",
		discord + listen + hook: "needs telegram.token",
		telegram + listen + key: "needs discord.token",
		discord + listen + key + "discord.controls: reactions":        "reactions need the gateway",
		telegram + "app.url: https://example.org":                     "app.url needs app.listen",
		telegram + "app.listen: 8049\napp.url: http://localhost:8049": "app.url must be https",
		discord + "app.listen: 8049\napp.url: http://localhost:8049":  "",
		telegram + listen + plain:                                     "must be https",
	} {
		err := mustLoad(t, content).Conflict()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	for _, content := range []string{hook, "webhook.url: https://example.org/bot/telegram"} {
		if got := mustLoad(t, content).TelegramWebhook(); got != "https://example.org/bot/telegram" {
			t.Errorf("%q: the webhook is %s", content, got)
		}
	}
}

func TestExampleAndManualAreComplete(t *testing.T) {
	example, err := readText("../../../../config.example.yaml")
	if err != nil {
		t.Fatal(err)
	}
	manual, err := readText("../../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	defaults := mustLoad(t, "")
	if diff := cmp.Diff(defaults, mustLoad(t, example)); diff != "" {
		t.Errorf("the example does not hold the defaults:\n%s", diff)
	}
	entries, err := parseFile("example", example, defaults.keys())
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, e := range entries {
		listed = append(listed, e.key)
		if !strings.Contains(manual, "`"+e.key+"`") {
			t.Errorf("docs/settings.md lacks %s", e.key)
		}
	}
	if diff := cmp.Diff(defaults.keys(), listed); diff != "" {
		t.Errorf("the example's keys:\n%s", diff)
	}
}

// FuzzFile checks that any file is either refused by name, or prints as a file that means the same.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{
		cleanFile, asUTF16("\ufeff"+cleanFile, binary.BigEndian), "game: {style: &a text}\nlog: *a", "? a\n: !!str b\n---\n- |\n  c",
		"store:\n  path: 'a: b'\ndiscord:\n  public_key: " + publicKey, "web.listen: '[::1]:1'\nwebhook.url: https://a/b",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text := decodeText(data)
		if strings.Contains(fold(text), "file") {
			return // it would read whichever file the fuzzer names
		}
		c, err := load("fuzz.yaml", text, nil)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "fuzz.yaml:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		c.Telegram.Token, c.Discord.Token, c.Store.URL = "", "", "" // which are printed masked
		var printed strings.Builder
		if err := c.Print(&printed); err != nil {
			t.Fatal(err)
		}
		again, err := load("fuzz.yaml", printed.String(), nil)
		if diff := cmp.Diff(c, again); diff != "" {
			t.Fatalf("%s\nreads back as %v:\n%s", &printed, err, diff)
		}
	})
}
