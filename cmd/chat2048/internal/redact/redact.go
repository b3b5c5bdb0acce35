// Package redact keeps secrets out of what the program prints.
//
// No package is meant to put a secret in a log line or an error. The [Filter] is the last resort if a secret gets there
// anyway, perhaps through a library.
package redact

import (
	"cmp"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mask stands in for a secret.
const Mask = "********"

// minSecretLength is the shortest secret that is masked. Masking a password such as "a" would garble every line, and
// the gaps would give it away.
const minSecretLength = 4

// secretPatterns match the tokens that can be recognised by their form. The first group of a match stays visible.
var secretPatterns = []*regexp.Regexp{
	regexp.MustCompile(`(\d{5,}(?::|%3A))[\w-]{30,}`),                 // a Telegram token
	regexp.MustCompile(`()[\w-]{23,}\.[\w-]{6,7}\.[\w-]{27,}`),        // a Discord token
	regexp.MustCompile(`(/(?:interactions|webhooks)/\d+/)[\w.:=%-]+`), // a Discord interaction's token
}

var databaseURL = regexp.MustCompile(`postgres(?:ql)?://\S+`)

// A Filter masks the secrets that it was told of, and whatever looks like one.
// The zero Filter is ready, and safe for concurrent use.
type Filter struct {
	mu      sync.RWMutex
	secrets []string // longest first, as one may contain another
}

// Add tells the filter of more secrets.
func (f *Filter) Add(secrets ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range secrets {
		if len(s) >= minSecretLength {
			f.secrets = append(f.secrets, s)
		}
	}
	slices.SortFunc(f.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// Text returns s with its secrets masked.
func (f *Filter) Text(s string) string {
	f.mu.RLock()
	defer f.mu.RUnlock()
	for _, secret := range f.secrets {
		s = strings.ReplaceAll(s, secret, Mask)
	}
	for _, pattern := range secretPatterns {
		s = pattern.ReplaceAllString(s, "${1}"+Mask)
	}
	return databaseURL.ReplaceAllStringFunc(s, Database)
}

// Attr masks the secrets in a log attribute, as a [slog.HandlerOptions.ReplaceAttr]. It runs before the handler
// quotes the value, which could change how a secret is spelled.
func (f *Filter) Attr(_ []string, a slog.Attr) slog.Attr {
	if kind := a.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
		text := fmt.Sprintf("%+v", a.Value.Any())
		if raw, ok := a.Value.Any().([]byte); ok {
			text = string(raw)
		}
		if masked := f.Text(text); masked != text {
			a.Value = slog.StringValue(masked)
		}
	}
	return a
}
