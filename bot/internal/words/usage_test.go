package words_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// literals holds the strings in the source of the packages that speak, each with a place where it stands.
type literals map[string]token.Position

func readLiterals(t *testing.T) literals {
	t.Helper()
	var names []string
	for _, dir := range []string{"../..", "../../app", "../coach", "../commands", "../delivery", "../games/refuse", "../views"} {
		found, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		names = append(names, found...)
	}
	found, positions := literals{}, token.NewFileSet()
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text, err := strconv.Unquote(literal.Value)
				if err != nil {
					t.Fatal(err)
				}
				found[text] = positions.Position(literal.Pos())
			}
		}
	}
	if len(found) == 0 {
		t.Fatal("package bot's source was not found")
	}
	return found
}

// use reports whether the source names a key: whole, as a prefix such as "command."
// that a name is added to, or as another key with a suffix such as "_yes".
func (l literals) use(key string) bool {
	has := func(text string) bool {
		_, ok := l[text]
		return ok
	}
	if has(key) {
		return true
	}
	if i := strings.LastIndex(key, "_"); i >= 0 {
		return has(key[i:]) && l.use(key[:i])
	}
	group, _, _ := strings.Cut(key, ".")
	return has(group + ".")
}

func TestEveryKeyInTheSourceIsInTheCatalog(t *testing.T) {
	english := readCatalog(t, "en")
	keyShape := regexp.MustCompile(`^[a-z_]+\.[\w-]+$`)
	fileExtensions := []string{".png", ".gif", ".json", ".js", ".css"}
	for text, position := range readLiterals(t) {
		isKey := keyShape.MatchString(text) && !slices.Contains(fileExtensions, path.Ext(text))
		if isKey && english[text] == nil {
			t.Errorf("%s: the English catalog has no key %q", position, text)
		}
	}
}

func TestEveryKeyInTheCatalogIsUsed(t *testing.T) {
	source := readLiterals(t)
	for _, key := range sortedKeys(readCatalog(t, "en")) {
		if !source.use(key) {
			t.Errorf("package bot never says %q", key)
		}
	}
}

// The source builds these keys with a suffix, so no literal shows that one is missing.
func TestQuestionsHaveAnswersAndSettingsExplanations(t *testing.T) {
	english := readCatalog(t, "en")
	for key := range english {
		var companion string
		switch {
		case strings.HasSuffix(key, ".ask"):
			companion = key + "_yes"
		case strings.HasPrefix(key, "setting.") && !strings.HasSuffix(key, "_about"):
			companion = key + "_about"
		default:
			continue
		}
		if english[companion] == nil {
			t.Errorf("the English catalog has %q but not %q", key, companion)
		}
	}
}
