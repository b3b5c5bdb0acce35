package config

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 256 << 10

// readText reads a small text file in UTF-8 or UTF-16, with any line ends.
func readText(file string) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFileBytes {
		return "", &fs.PathError{Op: "read", Path: file, Err: fmt.Errorf("expected at most %d KiB", maxFileBytes>>10)}
	}
	return decodeText(data), nil
}

// decodeText converts a file to UTF-8 with Unix line ends. An invalid byte becomes U+FFFD, which is harmless in a
// comment and refused in a value.
func decodeText(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // these decoders never fail
	// No-break spaces come with text that is copied from a web page.
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "")
	return plain.Replace(string(text))
}
