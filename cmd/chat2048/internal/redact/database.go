package redact

import (
	"net/url"
	"regexp"
	"strings"
)

// Database masks the passwords in a PostgreSQL connection string, which is a URL or a list of keyword=value pairs.
// Where the string is ambiguous, it masks more rather than less.
func Database(conn string) string {
	hidden := make([]bool, len(conn))
	for _, s := range passwordSpans(conn) {
		for i := s.from; i < s.to; i++ {
			hidden[i] = true
		}
	}
	var masked strings.Builder
	for i := range len(conn) {
		switch {
		case !hidden[i]:
			masked.WriteByte(conn[i])
		case i == 0 || !hidden[i-1]:
			masked.WriteString(Mask)
		}
	}
	return masked.String()
}

// Passwords lists the passwords in a PostgreSQL connection string. It gives each twice: as written, and unescaped.
func Passwords(conn string) []string {
	var all []string
	for _, s := range passwordSpans(conn) {
		written := conn[s.from:s.to]
		all = append(all, written, s.decode(written))
	}
	return all
}

// A span is the position of a password in a connection string, and the function that unescapes it.
type span struct {
	from, to int
	decode   func(string) string
}

var (
	urlScheme   = regexp.MustCompile(`^\w+://`)
	queryPair   = regexp.MustCompile(`^[?&]([^=&]*)=([^&]*)`)
	keywordPair = regexp.MustCompile(`(?is)^password[\s\v]*=[\s\v]*('(?:\\.|[^'])*'?|(?:\\.|\S)*)`)
	backslashed = regexp.MustCompile(`(?s)\\(.?)`)
)

// passwordSpans finds everything that may be a password. It tries every position, so that one match never hides the
// start of another. It does not use net/url, which refuses some URLs that PostgreSQL accepts, such as those with
// several hosts.
func passwordSpans(conn string) []span {
	var spans []span
	scheme := len(urlScheme.FindString(conn))
	if colon := strings.IndexByte(conn[scheme:], ':'); scheme > 0 && colon >= 0 {
		// The first @ should end the password. But the password may hold an unescaped @, so every later one counts
		// too.
		from := scheme + colon + 1
		for to := from; to < len(conn); to++ {
			if conn[to] == '@' {
				spans = append(spans, span{from, to, unescapeURL})
			}
		}
	}
	for i := range len(conn) {
		if scheme == 0 {
			if m := keywordPair.FindStringSubmatchIndex(conn[i:]); m != nil {
				spans = append(spans, span{i + m[2], i + m[3], unescapeKeyword})
			}
		} else if m := queryPair.FindStringSubmatchIndex(conn[i:]); m != nil {
			if key := unescapeURL(conn[i+m[2] : i+m[3]]); strings.Contains(strings.ToLower(key), "password") {
				spans = append(spans, span{i + m[4], i + m[5], unescapeURL})
			}
		}
	}
	return spans
}

func unescapeURL(s string) string {
	if plain, err := url.PathUnescape(strings.Trim(s, " ")); err == nil {
		return plain
	}
	return s
}

func unescapeKeyword(s string) string {
	if inner, quoted := strings.CutPrefix(s, "'"); quoted {
		s = strings.TrimSuffix(inner, "'")
	}
	return backslashed.ReplaceAllString(s, "$1")
}
