package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	yamlparser "github.com/goccy/go-yaml/parser"
)

const expectedEncoding = "expected a file saved as UTF-8, or as UTF-16 with a byte-order mark"

// A fileReader collects a YAML file's entries. It walks the syntax tree, because decoding into a struct would lose
// the line numbers, and would turn a public key made only of digits into a number. Its errors never quote a line,
// which may hold a secret.
type fileReader struct {
	name    string
	keys    []string
	entries []entry
}

func parseFile(name, text string, keys []string) ([]entry, error) {
	r := &fileReader{name: name, keys: keys}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		content := strings.TrimLeft(line, " \t")
		switch {
		case strings.ContainsRune(line, 0):
			return nil, r.errorAt(i+1, expectedEncoding)
		case content == "" || content[0] == '#':
			lines[i] = ""
		case strings.HasPrefix(content, "```"):
			return nil, r.errorAt(i+1, "expected the settings alone, without the ``` lines that were copied with them")
		case strings.Contains(line[:len(line)-len(content)], "\t"):
			return nil, r.errorAt(i+1, "expected spaces to indent the line, not a tab")
		}
	}
	tokens := lexer.Tokenize(strings.Join(lines, "\n"))
	if err := r.checkLimits(tokens); err != nil {
		return nil, err
	}
	file, err := yamlparser.Parse(tokens, 0, yamlparser.AllowDuplicateMapKey())
	if err != nil {
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			return nil, r.errorAt(syntax.GetToken().Position.Line, `expected "key: value", indented like its neighbours (%s)`, syntax.GetMessage())
		}
		return nil, fmt.Errorf("%s: expected YAML", name)
	}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive {
			continue
		}
		if err := r.readSection("", doc.Body); err != nil {
			return nil, err
		}
	}
	return r.entries, nil
}

// readSection reads the keys under prefix, which is "" or a section's name and a dot.
func (r *fileReader) readSection(prefix string, node ast.Node) error {
	if text, ok := scalar(node); ok && text == "" {
		return nil
	}
	section, ok := node.(*ast.MappingNode)
	if !ok {
		return r.errorAt(lineOf(node), `expected "key: value" with a space after the colon, where the key is %s`, either(r.namesUnder(prefix)))
	}
	for _, pair := range section.Values {
		written, _ := scalar(pair.Key)
		var err error
		switch key := prefix + written; {
		case r.find(key) != "":
			err = r.readValue(r.find(key), pair)
		case prefix == "" && len(r.namesUnder(fold(written)+".")) > 0:
			err = r.readSection(fold(written)+".", pair.Value)
		default:
			err = r.unknown(prefix, written, lineOf(pair.Key))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *fileReader) readValue(key string, pair *ast.MappingValueNode) error {
	line := lineOf(pair.Key)
	text, ok := scalar(pair.Value)
	switch {
	case !ok:
		return r.errorAt(line, "%s: expected one plain value", key)
	case strings.ContainsRune(text, utf8.RuneError):
		return r.errorAt(line, "%s: %s", key, expectedEncoding)
	}
	r.entries = append(r.entries, entry{key: key, text: text, origin: fmt.Sprintf("%s:%d: %s", r.name, line, key)})
	return nil
}

// unknown returns the error for a key that is not a setting.
func (r *fileReader) unknown(prefix, written string, line int) error {
	expected := either(r.namesUnder(prefix))
	if prefix == "" && slices.ContainsFunc(r.keys, func(key string) bool { return strings.HasSuffix(fold(key), "."+fold(written)) }) {
		expected = "it to be indented under its section"
	}
	return r.errorAt(line, "unknown key %q; expected %s", prefix+written, expected)
}

// find returns the known key that matches what was written, ignoring case and separators, or "".
func (r *fileReader) find(written string) string {
	for _, key := range r.keys {
		if fold(key) == fold(written) {
			return key
		}
	}
	return ""
}

// namesUnder lists the names that may follow prefix.
func (r *fileReader) namesUnder(prefix string) []string {
	var names []string
	for _, key := range r.keys {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			name, _, _ := strings.Cut(rest, ".")
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

func (r *fileReader) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.name, line, fmt.Sprintf(format, args...))
}

// fold drops case and separators, so that api_url, API-URL and apiUrl compare equal.
func fold(key string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(key))
}

// scalar returns a single value as it was written, without its quotes.
func scalar(node ast.Node) (text string, ok bool) {
	switch n := node.(type) {
	case nil, *ast.NullNode:
		return "", true
	case *ast.StringNode:
		return n.Value, true
	case *ast.LiteralNode:
		return n.Value.Value, true
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode:
		return n.GetToken().Value, true
	}
	return "", false
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }
