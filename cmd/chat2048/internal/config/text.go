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
		return "", &fs.PathError{Op: "read", Path: file, Err: fmt.Errorf("expected at most %d KiB", largestFile>>10)}
	}
	return decodeText(data), nil
}

// decodeText returns UTF-8 with plain line ends. A byte that it cannot read becomes
// U+FFFD, which does no harm in a comment.
func decodeText(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // these decoders never fail
	// No-break spaces come with text that is copied from a web page.
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "")
	return plain.Replace(string(text))
}
