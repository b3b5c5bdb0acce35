package postgres

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"unicode/utf8"

	"chat2048/store/internal/backend"
)

// PostgreSQL's text can hold neither a zero byte nor invalid UTF-8, and a Go string may hold both. So strings are
// escaped. The escaping in columns keeps their sort order, and the escaping in JSON keeps names readable. Neither changes
// an ordinary id.

// A stored is a record as the database holds it: its JSON, and the secret bytes that the JSON leaves out.
type stored struct{ data, seed []byte }

// encode returns a record's JSON. It may escape the record's strings in place.
func encode(record any) (string, error) {
	data, err := json.Marshal(record)
	// Few records need escaping, and their JSON shows it: it has a backslash, a replacement character, or the first
	// byte of one of the rawBytes characters.
	if err == nil && (bytes.IndexByte(data, '\\') >= 0 || bytes.IndexByte(data, rawBytesLead) >= 0 || bytes.ContainsRune(data, utf8.RuneError)) {
		mapStrings(reflect.ValueOf(record), toJSON)
		data, err = json.Marshal(record)
	}
	return string(data), err
}

// decode returns a new copy of the record, or nil if s is nil.
func (s *stored) decode(t *backend.Table, key backend.Key) (any, error) {
	if s == nil {
		return nil, nil
	}
	record := t.New()
	if err := json.Unmarshal(s.data, record); err != nil {
		return nil, t.Damaged(key, err)
	}
	if t.Seed != nil {
		if len(s.seed) != len(t.Seed(record)) {
			return nil, t.Damaged(key, "its seed has the wrong length")
		}
		copy(t.Seed(record), s.seed)
	}
	if bytes.IndexByte(s.data, rawBytesLead) >= 0 {
		mapStrings(reflect.ValueOf(record), fromJSON)
	}
	return record, nil
}

// mapStrings replaces every string within a record.
func mapStrings(v reflect.Value, change func(string) string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(change(v.String()))
	case reflect.Pointer:
		mapStrings(v.Elem(), change)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				mapStrings(field, change)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			mapStrings(v.Index(i), change)
		}
	}
}

// rawBytes is the first of 256 private-use characters, each of which stands for one byte in JSON.
const rawBytes = 0x10FE00

// rawBytesLead is the first byte of each of those characters in UTF-8.
const rawBytesLead = 0xF4

func standsForByte(r rune) bool { return r >= rawBytes && r <= rawBytes+0xFF }

// toJSON replaces each byte that PostgreSQL cannot hold with its rawBytes character. It does the same to the bytes
// of a rawBytes character itself, so that fromJSON can undo it.
func toJSON(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == 0 || r == utf8.RuneError && size == 1 || standsForByte(r) {
			r, size = rawBytes+rune(s[0]), 1
		}
		out.WriteRune(r)
		s = s[size:]
	}
	return out.String()
}

func fromJSON(s string) string {
	if !strings.ContainsFunc(s, standsForByte) {
		return s
	}
	var out []byte
	for _, r := range s {
		if standsForByte(r) {
			out = append(out, byte(r-rawBytes))
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return string(out)
}

// toColumn escapes a string's zero bytes, and then writes each byte as the character with that number.
func toColumn(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r >= utf8.RuneSelf }) {
		return s
	}
	var out []byte
	for _, b := range backend.AppendEscaped(nil, s) {
		out = utf8.AppendRune(out, rune(b))
	}
	return string(out)
}

func fromColumn(s string) string {
	var escaped []byte
	for _, r := range s {
		escaped = append(escaped, byte(r))
	}
	return backend.Unescape(escaped)
}

// columnValue returns a column's value as the driver should send it.
func columnValue(value any) any {
	switch v := value.(type) {
	case string:
		return toColumn(v)
	case []string:
		texts := make([]string, len(v))
		for i, text := range v {
			texts[i] = toColumn(text)
		}
		return texts
	}
	return value
}
