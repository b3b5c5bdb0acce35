package postgres

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"unicode/utf8"

	"chat2048/store/internal/backend"
)

// PostgreSQL's text holds neither a zero byte nor invalid UTF-8, and a Go string may hold both.
// So strings are escaped: in columns by a rule that keeps their order, and in JSON by one that
// keeps names readable. Ordinary ids pass unchanged through both.

// A stored is a record as the database holds it.
type stored struct{ data, seed []byte }

func encode(t *backend.Table, record any) (*stored, error) {
	// Passing through CBOR makes a copy to escape, with its times in UTC.
	packed, err := backend.Marshal(record)
	if err != nil {
		return nil, err
	}
	if record, err = t.Unmarshal(packed); err != nil {
		return nil, err
	}
	mapStrings(reflect.ValueOf(record), toJSON)
	var value stored
	if t.Seed != nil {
		value.seed = t.Seed(record)
	}
	if value.data, err = json.Marshal(record); err != nil {
		return nil, err
	}
	return &value, nil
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
	mapStrings(reflect.ValueOf(record), fromJSON)
	return record, nil
}

func sameRecord(a, b any) bool {
	packedA, errA := backend.Marshal(a)
	packedB, errB := backend.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(packedA, packedB)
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

func standsForByte(r rune) bool { return r >= rawBytes && r <= rawBytes+0xFF }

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

// toColumn makes a character of each byte, after escaping the zeros.
func toColumn(s string) string {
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
