// Package redact keeps secrets out of what the program prints.
//
// No package is meant to put a secret in a log line or an error. The [Filter] is
// the last resort for when one does, perhaps by way of a library.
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

// shortestSecret keeps a password such as "a" from garbling every line, which would also give it away.
const shortestSecret = 4

// shapes matches what is a secret by its look alone. The first group is kept.
var shapes = []*regexp.Regexp{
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
		if len(s) >= shortestSecret {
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
	for _, shape := range shapes {
		s = shape.ReplaceAllString(s, "${1}"+Mask)
	}
	return databaseURL.ReplaceAllStringFunc(s, Database)
}

// Attr is a [slog.HandlerOptions.ReplaceAttr]. It sees values before the handler
// quotes them, which could change a secret's spelling.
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
