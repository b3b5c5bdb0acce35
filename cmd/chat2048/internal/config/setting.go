package config

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a container or Windows may have no zones of its own
	"unicode"
)

// A setting is one key, bound to a field of a [Config].
type setting struct {
	key   string
	reset func()
	set   func(text string) error
	get   func() any
	// mask hides the value when it is printed. It is set only for a secret, which may also be given as a file.
	mask   func(string) string
	isPath bool
}

// A parser reads a value. Its errors say what was expected. They quote the value only for settings where nobody is
// likely to paste a secret by mistake.
type parser[T any] func(text string) (T, error)

func bind[T any](key string, field *T, fallback T, parse parser[T]) setting {
	return setting{
		key:   key,
		reset: func() { *field = fallback },
		set:   func(text string) (err error) { *field, err = parse(text); return err },
		get:   func() any { return *field },
	}
}

func (s setting) masked(mask func(string) string) setting { s.mask = mask; return s }
func (s setting) asPath() setting                         { s.isPath = true; return s }

// shown returns the value as it may be printed.
func (s setting) shown() any {
	if text, _ := s.get().(string); text != "" && s.mask != nil {
		return s.mask(text)
	}
	return s.get()
}

// orOff extends a parser so that "off", "false", "no" and "0" turn the setting off.
func orOff(parse parser[string]) parser[string] {
	return func(text string) (string, error) {
		if on, err := parseBool(text); err == nil && !on {
			return "", nil
		}
		return parse(text)
	}
}

func oneOf(choices ...string) parser[string] {
	return func(text string) (string, error) {
		if choice := strings.ToLower(text); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("expected %s, not %q", either(choices), text)
	}
}

// either lists choices as in "a, b or c".
func either(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

func parseText(text string) (string, error) {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New(`expected one line of text; put a Windows path in 'single quotes', as "double quotes" turn \n and \t into control characters`)
	}
	return text, nil
}

// parseStoreFile reads store.path. It refuses a database's URL, which would create a new store file with the
// password in its name.
func parseStoreFile(text string) (string, error) {
	if strings.Contains(text, "://") {
		return "", errors.New("expected a file; a database's URL belongs in store.url")
	}
	return parseText(text)
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, fmt.Errorf("expected true or false, not %q", text)
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("expected a whole number, 0 or more, not %q", text)
	}
	return n, nil
}

var tokenSyntax = regexp.MustCompile(`^(?i:bot\s+)?([\w.:=+-]+)$`)

func parseToken(text string) (string, error) {
	m := tokenSyntax.FindStringSubmatch(text)
	if m == nil {
		return "", errors.New("expected the token alone, without quotes, spaces or anything else around or in it")
	}
	return m[1], nil
}

// parseTimeZone refuses "Local", on which processes that share a store might not agree.
func parseTimeZone(text string) (string, error) {
	if _, err := time.LoadLocation(text); err != nil || text == "Local" {
		return "", errors.New("expected the IANA name of a time zone, with its capitals, such as Europe/Madrid or UTC")
	}
	return text, nil
}

func parsePublicKey(text string) (string, error) {
	if key, err := hex.DecodeString(text); err != nil || len(key) != 32 {
		return "", errors.New("expected the application's public key, which is 64 hexadecimal digits")
	}
	return strings.ToLower(text), nil
}

// parseServers reads "all", or a list of Discord server ids. It returns the ids separated by spaces.
func parseServers(text string) (string, error) {
	if strings.EqualFold(text, "all") {
		return "all", nil
	}
	ids := strings.Fields(strings.ReplaceAll(text, ",", " "))
	for _, id := range ids {
		if _, err := strconv.ParseUint(id, 10, 64); err != nil {
			return "", fmt.Errorf("expected all, or the ids of servers with commas between them, not %q", id)
		}
	}
	return strings.Join(ids, " "), nil
}

var hostSyntax = regexp.MustCompile(`^[\w.:%-]*$`)

// parseAddress reads host:port. A port alone means that port on 127.0.0.1.
func parseAddress(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "127.0.0.1", text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || !hostSyntax.MatchString(host) {
		return "", fmt.Errorf("expected host:port, such as 127.0.0.1:8080, not %q", text)
	}
	return net.JoinHostPort(host, port), nil
}

func parseURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return "", errors.New("expected a URL such as https://example.org, with no user and no query")
	}
	return strings.TrimRight(u.String(), "/"), nil
}

func parseOrigin(text string) (string, error) {
	origin, err := parseURL(text)
	if err != nil || strings.Count(origin, "/") > 2 {
		return "", errors.New("expected a scheme and a host alone, such as https://example.org")
	}
	return origin, nil
}

var databaseSyntax = regexp.MustCompile(`^(postgres(ql)?://|[a-z_]+\s*=)`)

// IsDatabase reports whether text is a PostgreSQL URL, or a list of its keyword=value pairs.
func IsDatabase(text string) bool { return databaseSyntax.MatchString(text) }

func parseDatabase(text string) (string, error) {
	if !IsDatabase(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("expected a PostgreSQL URL on one line, such as postgres://user@host/database")
	}
	return text, nil
}
