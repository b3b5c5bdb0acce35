// Package words holds every sentence that the bot says, in each of its languages.
//
// A language's catalog is the files catalog/<subject>.<tag>.yaml. Each maps a key to a template,
// or to one template for each of the language's plural forms. English is the original.
package words

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

//go:embed catalog/*.yaml
var files embed.FS

// Languages lists the tags of the catalogs, English first.
func Languages() []string { return []string{"en", "es", "pt-BR", "ru", "zh"} }

// A Catalog speaks every language.
type Catalog struct {
	// voices is keyed by a tag's first part, since each language has one catalog.
	voices map[string]Voice
}

// Load reads the embedded catalogs.
func Load() (*Catalog, error) {
	bundle := i18n.NewBundle(language.English)
	bundle.RegisterUnmarshalFunc("yaml", yaml.Unmarshal)
	c := &Catalog{voices: map[string]Voice{}}
	for _, tag := range Languages() {
		names, _ := fs.Glob(files, "catalog/*."+tag+".yaml") // it fails only for a bad pattern
		plain := map[string]string{}
		for _, name := range names {
			file, err := bundle.LoadMessageFileFS(files, name)
			if err != nil {
				return nil, fmt.Errorf("load %s: %w", name, err)
			}
			for _, m := range file.Messages {
				if !strings.Contains(m.Other, "{{.Count}}") {
					plain[m.ID] = m.Other
				}
			}
		}
		c.voices[baseOf(tag)] = Voice{
			tag:       tag,
			plain:     plain,
			localizer: i18n.NewLocalizer(bundle, tag),
			numbers:   message.NewPrinter(language.Make(tag)),
		}
	}
	return c, nil
}

func baseOf(tag string) string {
	base, _, _ := strings.Cut(tag, "-")
	return strings.ToLower(base)
}

// Voice returns the first of the languages that there is a catalog for, or else English.
// Its sentences write commands with commandPrefix, which templates know as Slash.
func (c *Catalog) Voice(commandPrefix string, tags ...string) Voice {
	v := c.voices["en"]
	for _, tag := range tags {
		if found, ok := c.voices[baseOf(tag)]; ok {
			v = found
			break
		}
	}
	v.commandPrefix = commandPrefix
	return v
}

// A Voice speaks one language.
type Voice struct {
	tag string
	// plain holds the sentences that have no plural forms. Every redraw needs some, and
	// filling their blanks through text/template would take a fifteenth of a press.
	plain         map[string]string
	localizer     *i18n.Localizer
	numbers       *message.Printer
	commandPrefix string
}

// Language returns the tag of the voice's catalog.
func (v Voice) Language() string { return v.tag }

// An Arg fills one blank of a sentence.
type Arg struct {
	name   string
	text   string
	number int64
	isText bool
}

// Text fills a blank with text as it is.
func Text(name, text string) Arg { return Arg{name: name, text: text, isText: true} }

// Number fills a blank with a number in the language's format. The number named Count picks the plural form.
func Number[N int | int64](name string, n N) Arg { return Arg{name: name, number: int64(n)} }

// Say returns the sentence with this key. A key that no catalog has comes back in ‹angle quotes›.
func (v Voice) Say(key string, args ...Arg) string {
	sentence, ok := v.plain[key]
	if !ok {
		config := i18n.LocalizeConfig{MessageID: key, TemplateParser: template.IdentityParser{}}
		if i := slices.IndexFunc(args, func(a Arg) bool { return a.name == "Count" }); i >= 0 {
			config.PluralCount = args[i].number
		}
		// An error that comes with a sentence only says that the sentence is the English fallback.
		sentence, _ = v.localizer.Localize(&config)
		if sentence == "" {
			return "‹" + key + "›"
		}
	}
	if !strings.Contains(sentence, "{{.") {
		return sentence
	}
	var filled strings.Builder
	for before, rest, found := strings.Cut(sentence, "{{."); ; before, rest, found = strings.Cut(rest, "{{.") {
		filled.WriteString(before)
		if !found {
			return filled.String()
		}
		var blank string
		blank, rest, _ = strings.Cut(rest, "}}")
		filled.WriteString(v.fill(blank, args))
	}
}

// fill returns what goes in a blank. A blank with no argument comes back in ‹angle quotes›.
func (v Voice) fill(blank string, args []Arg) string {
	switch i := slices.IndexFunc(args, func(a Arg) bool { return a.name == blank }); {
	case blank == "Slash":
		return v.commandPrefix
	case i < 0:
		return "‹" + blank + "›"
	case args[i].isText:
		return args[i].text
	default:
		return v.Figure(args[i].number)
	}
}

// Figure writes a number in the language's format.
func (v Voice) Figure(n int64) string {
	if n >= 0 && n < 1000 { // the same in every language here, and far quicker
		return strconv.FormatInt(n, 10)
	}
	return v.numbers.Sprintf("%d", n)
}
