package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

var (
	// pathVariable matches $env:NAME, $NAME, ${NAME} and %NAME%.
	pathVariable = regexp.MustCompile(`\$(?i:env:)?([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)\}|%([A-Za-z_]\w+)%`)
	// otherExpansion matches what only a shell or systemd can expand: ~user, $(command), ${NAME:-default} and %h.
	otherExpansion = regexp.MustCompile(`^~[^/\\]|\$[({]|^%[A-Za-z][/\\]`)

	settingsName = regexp.MustCompile(`(?i)^config\.ya?ml(\.txt)?$`)
)

// resolve expands ~ and the variables in a path, and makes a relative path start from dir. No shell expands a path in an
// env file or a YAML file, and the unexpanded path would name a new folder with an empty store.
//
// Its errors do not quote the path, which may be a secret that was put under the wrong key.
func (env environment) resolve(path, dir string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		if env.home() == "" {
			return "", errors.New("the path starts with ~, but HOME is not set; write the path out in full")
		}
		dir, path = env.home(), "."+path[1:]
	}
	// Earlier releases took $HOME literally. So if the literal path exists, it stays in use.
	if _, err := os.Stat(from(dir, path)); err == nil {
		return from(dir, path), nil
	}
	var err error
	if otherExpansion.MatchString(pathVariable.ReplaceAllString(path, "x")) {
		err = errors.New("expected a plain path, or one with ~/, $NAME, ${NAME} or %NAME%; write the rest out in full")
	}
	path = pathVariable.ReplaceAllStringFunc(path, func(written string) string {
		name := cmp.Or(pathVariable.FindStringSubmatch(written)[1:]...)
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		value := env[name]
		if name == "HOME" {
			value = env.home()
		}
		if value == "" {
			err = errors.New("the path has a variable that is not set; set it, or write the path out in full")
		}
		return value
	})
	return from(dir, path), err
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// findSettings returns the settings file in the current directory, or "" if there is none. That is config.yaml,
// or the same name as people and editors also write it: config.yml, Config.yaml or config.yaml.txt.
func findSettings() (file string, warnings []string, err error) {
	var others []string
	entries, _ := os.ReadDir(".") // A directory that cannot be listed may still have a config.yaml.
	for _, entry := range entries {
		if name := entry.Name(); settingsName.MatchString(name) && name != defaultFile {
			others = append(others, name)
		}
	}
	if _, err := os.Stat(defaultFile); errors.Is(err, os.ErrNotExist) {
		if len(others) > 1 {
			return "", nil, fmt.Errorf("the settings may be in %s: keep one, or name it with --config", either(others))
		}
		return cmp.Or(others...), nil, nil
	}
	for _, name := range others {
		if !strings.EqualFold(name, defaultFile) || runtime.GOOS == "linux" { // Other systems ignore case in names.
			warnings = append(warnings, name+" is ignored, because the settings are read from "+defaultFile)
		}
	}
	return defaultFile, warnings, nil
}
