package config

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const largestFile = 256 << 10

// readText reads a small text file as any editor saves it.
func readText(file string) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, largestFile+1))
	if err != nil {
		return "", err
	}
	if len(data) > largestFile {
		return "", &fs.PathError{Op: "read", Path: file, Err: errors.New("too large to hold settings")}
	}
	return decodeText(data), nil
}

// decodeText returns UTF-8 with plain line ends. A byte that it cannot read becomes
// [utf8.RuneError], which does no harm in a comment.
func decodeText(data []byte) string {
	guess := unicode.UTF8
	switch { // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
	case len(data) < 2:
	case data[0] != 0 && data[1] == 0:
		guess = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0 && data[1] != 0:
		guess = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(guess.NewDecoder()), data) // these decoders never fail
	// No-break spaces come with text that is copied from a web page.
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "")
	return plain.Replace(strings.ToValidUTF8(string(text), string(utf8.RuneError)))
}
