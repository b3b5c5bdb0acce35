package words_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"chat2048/bot/internal/words"
)

// slash is the longest command prefix.
const slash = "/2048 "

// An entry is a key's templates by plural form. A sentence without plurals has only the form plain.
type entry map[string]string

const plain = "plain"

func (e *entry) UnmarshalYAML(unmarshal func(any) error) error {
	var template string
	if unmarshal(&template) == nil {
		*e = entry{plain: template}
		return nil
	}
	return unmarshal((*map[string]string)(e))
}

func (e entry) isPlural() bool {
	_, ok := e[plain]
	return !ok
}

// general returns the template that every language has.
func (e entry) general() string {
	if e.isPlural() {
		return e["other"]
	}
	return e[plain]
}

// readCatalog reads a language's files without go-i18n, which would hide a gap behind the English sentence.
func readCatalog(t *testing.T, language string) map[string]entry {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join("catalog", "*."+language+".yaml"))
	entries := map[string]entry{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var part map[string]entry
		if err := yaml.Unmarshal(data, &part); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for key, e := range part {
			if entries[key] != nil {
				t.Errorf("%s repeats %q", name, key)
			}
			entries[key] = e
		}
	}
	if len(entries) == 0 {
		t.Fatalf("the %s catalog is empty", language)
	}
	return entries
}

func load(t *testing.T) *words.Catalog {
	t.Helper()
	c, err := words.Load()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// inEachLanguage runs a subtest on each catalog.
func inEachLanguage(t *testing.T, test func(t *testing.T, language string, entries map[string]entry)) {
	t.Helper()
	for _, language := range words.Languages() {
		t.Run(language, func(t *testing.T) { test(t, language, readCatalog(t, language)) })
	}
}

// pluralForms returns a language's CLDR plural forms, each with counts that take it.
func pluralForms(t *testing.T, language string) map[string][]int {
	t.Helper()
	forms, ok := map[string]map[string][]int{
		"en":    {"one": {1}, "other": {0, 2, 21, 1_000_000}},
		"es":    {"one": {1}, "many": {1_000_000}, "other": {0, 2, 21, 1_000_001}},
		"pt-BR": {"one": {0, 1}, "many": {1_000_000}, "other": {2, 21, 1_000_001}},
		// Only fractions take the Russian "other".
		"ru": {"one": {1, 21, 101}, "few": {2, 4, 22}, "many": {0, 5, 11, 12, 111}, "other": nil},
		"zh": {"other": {0, 1, 2, 1_000_000}},
	}[language]
	if !ok {
		t.Fatalf("pluralForms does not list the forms of %s", language)
	}
	return forms
}

// blankPattern matches a blank, and captures its name.
const blankPattern = `\{\{\.(\w+)\}\}`

// matches returns every match of a pattern, sorted, since a translation may reorder them.
func matches(pattern, template string) []string {
	return slices.Sorted(slices.Values(regexp.MustCompile(pattern).FindAllString(template, -1)))
}

// blanksOf returns the names of the blanks that a caller fills with text: all but Slash and Count.
func blanksOf(template string) (names []string) {
	for _, blank := range matches(blankPattern, template) {
		if name := strings.Trim(blank, "{.}"); name != "Slash" && name != "Count" {
			names = append(names, name)
		}
	}
	return names
}

// fill writes a template out by plain substitution. Slash is filled in, and value gives the rest.
func fill(template string, value func(name string) string) string {
	template = strings.ReplaceAll(template, "{{.Slash}}", slash)
	return regexp.MustCompile(blankPattern).ReplaceAllStringFunc(template, func(blank string) string {
		return value(strings.Trim(blank, "{.}"))
	})
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
