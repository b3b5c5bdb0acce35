package web

import (
	"embed"
	"encoding/json"
	"fmt"

	"golang.org/x/text/language"
)

// wordFiles has one file for each language. All but English are model-made.
//
//go:embed words/*.json
var wordFiles embed.FS

// words are the page's own sentences in one language. What the bot says is in the bot's catalog.
type words struct {
	// Language is the file's name, and a key of [chat.Translations].
	Language string `json:"language"`

	Tagline     string `json:"tagline"`
	Chats       string `json:"chats"`
	Private     string `json:"private"`
	PrivateHint string `json:"privateHint"`
	Group       string `json:"group"`
	GroupHint   string `json:"groupHint"`
	PlayAs      string `json:"playAs"`
	Moderator   string `json:"moderator"`
	TipMove     string `json:"tipMove"`
	TipCommand  string `json:"tipCommand"`
	TipTabs     string `json:"tipTabs"`

	Messages string `json:"messages"`
	Unseen   string `json:"unseen"`
	OnlyYou  string `json:"onlyYou"`
	Download string `json:"download"`
	Left     string `json:"left"`
	Right    string `json:"right"`
	Up       string `json:"up"`
	Down     string `json:"down"`
	Welcome  string `json:"welcome"`
	Play     string `json:"play"`

	Command     string `json:"command"`
	Placeholder string `json:"placeholder"`
	Commands    string `json:"commands"`
	Send        string `json:"send"`

	Offline      string `json:"offline"`
	NeedsScript  string `json:"needsScript"`
	NoCommand    string `json:"noCommand"`
	NoSuchPlayer string `json:"noSuchPlayer"`
	TooLong      string `json:"tooLong"`
	Unreadable   string `json:"unreadable"`
}

type catalog struct {
	languages []*words // the first is the fallback
	matcher   language.Matcher
}

func loadCatalog() (*catalog, error) {
	var c catalog
	var tags []language.Tag
	for _, name := range []string{"en", "es", "pt-BR", "ru", "zh"} {
		data, err := wordFiles.ReadFile("words/" + name + ".json")
		if err != nil {
			return nil, err
		}
		w := &words{Language: name}
		if err := json.Unmarshal(data, w); err != nil {
			return nil, fmt.Errorf("words/%s.json: %w", name, err)
		}
		c.languages = append(c.languages, w)
		tags = append(tags, language.Make(name))
	}
	c.matcher = language.NewMatcher(tags)
	return &c, nil
}

// pick returns the words that best suit a language tag, or an Accept-Language header.
func (c *catalog) pick(preferred string) *words {
	_, i := language.MatchStrings(c.matcher, preferred)
	return c.languages[i]
}
