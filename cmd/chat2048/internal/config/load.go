package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	defaultFile = "config.yaml"
	envPrefix   = "CHAT2048_"
	envFile     = envPrefix + "CONFIG"
	// fileSuffix is added to a secret's key to name a file that holds the secret, as in telegram.token_file.
	fileSuffix = "_file"
)

// An entry is one value as it was written.
type entry struct {
	key, text string
	// origin says where the entry was written, for errors: a file, line and key, or a variable's name.
	origin string
}

// Load reads the settings. With no file named, it reads the file that CHAT2048_CONFIG names, or else any settings file in
// the current directory. environ has the format of [os.Environ].
func Load(file string, environ []string) (*Config, error) {
	env := newEnvironment(environ)
	file, warnings, err := env.settingsFile(file)
	if err != nil {
		return nil, err
	}
	var text string
	if file != "" {
		text, err = readText(file)
		if err != nil {
			return nil, fmt.Errorf("read the settings: %w", err)
		}
	}
	c, err := load(file, text, env)
	if err != nil {
		return nil, err
	}
	c.Warnings = append(warnings, c.Warnings...)
	return c, nil
}

// settingsFile returns the file to read, or "" for none. flag is the value of --config.
func (env environment) settingsFile(flag string) (file string, warnings []string, err error) {
	origin, named := "--config", flag
	if flag == "" {
		origin, named = envFile, env[envFile]
		err = refuseQuotes(named)
	}
	if named == "" {
		return findSettings()
	}
	file, pathErr := env.resolve(named, ".")
	if err := cmp.Or(err, pathErr); err != nil {
		return "", nil, fmt.Errorf("%s: %w", origin, err)
	}
	return file, nil, nil
}

func load(file, text string, env environment) (*Config, error) {
	c := new(Config)
	for _, s := range c.settings() {
		s.reset()
	}
	c.Store.Path = env.defaultStore(runtime.GOOS)

	entries, err := parseFile(file, text, c.keys())
	if err != nil {
		return nil, err
	}
	if err := c.apply(entries, filepath.Dir(file), env); err != nil {
		return nil, err
	}
	entries, unknown := env.entries(c.keys())
	for _, name := range unknown {
		c.Warnings = append(c.Warnings, name+" is not a setting, and is ignored")
	}
	if err := c.apply(entries, ".", env); err != nil {
		return nil, err
	}
	return c, nil
}

// keys lists every key that may be written.
func (c *Config) keys() []string {
	var keys []string
	for _, s := range c.settings() {
		keys = append(keys, s.key)
		if s.mask != nil {
			keys = append(keys, s.key+fileSuffix)
		}
	}
	return keys
}

// apply sets the entries of one source, the file or the environment. Relative paths start from dir. An empty value
// changes nothing.
func (c *Config) apply(entries []entry, dir string, env environment) error {
	settings := c.settings()
	origins := map[string]string{}
	for _, e := range entries {
		text := strings.TrimSpace(e.text)
		if text == "" {
			continue
		}
		key, inFile := strings.CutSuffix(e.key, fileSuffix)
		if earlier, twice := origins[key]; twice {
			return fmt.Errorf("%s: expected only one of this and %s", e.origin, earlier)
		}
		origins[key] = e.origin

		s := settings[slices.IndexFunc(settings, func(s setting) bool { return s.key == key })]
		err := refuseQuotes(text)
		if err == nil && (inFile || s.isPath && !strings.Contains(text, "://")) {
			text, err = env.resolve(text, dir)
		}
		if !s.isPath && s.mask == nil {
			text = width.Fold.String(text) // full-width characters come from Chinese and Japanese input methods
		}
		if err == nil && inFile {
			text, err = readSecret(text)
		}
		if err == nil {
			err = s.set(text)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.origin, err)
		}
	}
	return nil
}

// refuseQuotes refuses a value that still has quotes around it, as docker run --env-file leaves them. A path with
// quotes in it would silently name a new, empty store.
func refuseQuotes(text string) error {
	const quotes = "\"'`“”„‘’«»"
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	// A closing quote with its partner inside the value is fine, as in host=db password='a b'.
	if strings.ContainsRune(quotes, first) || strings.ContainsRune(quotes, last) && strings.Count(text, string(last)) == 1 {
		return errors.New("expected the value without the quotes around it, which were passed on as a part of it")
	}
	return nil
}

func readSecret(file string) (string, error) {
	text, err := readText(file)
	// The error leaves out the file's name. It may be the secret itself, put under the wrong key.
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("cannot read the file that it names: %w", failure.Err)
	}
	text = strings.TrimSpace(text)
	if err == nil && text == "" {
		return "", errors.New("the file that it names is empty")
	}
	return text, cmp.Or(err, refuseQuotes(text))
}

type environment map[string]string

func newEnvironment(environ []string) environment {
	env := environment{}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		env[name] = value
	}
	return env
}

// variable returns the name of a key's environment variable.
func variable(key string) string {
	return envPrefix + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
}

// entries returns the variables that are settings, and the names of the other variables that start with CHAT2048_.
func (env environment) entries(keys []string) (entries []entry, unknown []string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if i := slices.IndexFunc(keys, func(key string) bool { return variable(key) == name }); i >= 0 {
			entries = append(entries, entry{key: keys[i], text: env[name], origin: name})
		} else if strings.HasPrefix(name, envPrefix) && name != envFile {
			unknown = append(unknown, name)
		}
	}
	return entries, unknown
}

func (env environment) home() string { return cmp.Or(env["HOME"], env["USERPROFILE"]) }

// defaultStore returns the default store.path, in the user's data directory. It is "" if the user has no such directory.
func (env environment) defaultStore(goos string) string {
	var dir string
	switch {
	case goos == "windows":
		dir = env["LOCALAPPDATA"]
	case filepath.IsAbs(env["XDG_DATA_HOME"]):
		dir = env["XDG_DATA_HOME"]
	case env.home() == "":
	case goos == "darwin":
		dir = filepath.Join(env.home(), "Library", "Application Support")
	default:
		dir = filepath.Join(env.home(), ".local", "share")
	}
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "chat2048", "games.db")
}
