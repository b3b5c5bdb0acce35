package bot

import (
	"cmp"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// newVocabulary gathers what players may type in each language. The catalog's "typed.<meaning>" lists the words.
func newVocabulary(catalog *words.Catalog) typed.Vocabulary {
	v := typed.Vocabulary{}
	for _, language := range words.Languages() {
		for meaning := range strings.FieldsSeq("left right up down classic capped chat server global day week all daily yesterday " + typed.Filler) {
			v.Add(meaning, catalog.Voice("", language).Say("typed."+meaning))
		}
	}
	return v
}

// once keeps a value for an option, and reports false if it has been given another already.
func once[T comparable](option **T, value T) bool {
	clash := *option != nil && **option != value
	*option = &value
	return !clash
}

// or returns an option's value, or the usual one if none was given.
func or[T any](option *T, usual T) T {
	if option != nil {
		return *option
	}
	return usual
}

// A person is someone whom a command names. They need not be a player yet.
type person struct {
	chat.User
	// id is empty for one who cannot be a player.
	id store.PlayerID
}

// target returns whom the command names or replies to, if anyone, and its other arguments.
// If it cannot tell who is meant, it returns the answer that says so.
func (t *turn) target() (who *person, rest []typed.Word, refusal delivery.Answer) {
	for _, word := range t.platform.vocabulary.Words(t.event.Args) {
		username, isName := strings.CutPrefix(word.Meaning, "@")
		if !isName || who != nil {
			rest = append(rest, word)
			continue
		}
		id := t.actor.Player.ID
		if !strings.EqualFold(username, t.event.User.Username) {
			id = t.tx.PlayerNamed(t.actor.Chat, username)
		}
		if id == "" || username == "" {
			return nil, nil, t.tell("player.unknown", quoted(word.Typed))
		}
		who = &person{t.user(id), id}
	}
	if u := t.event.Target; who == nil && u != nil {
		who = &person{*u, t.platform.playerID(*u)}
		who.Name = cmp.Or(typed.Plain(u.Nickname, maxNameLength), typed.Plain(u.Name, maxNameLength), t.user(who.id).Name)
	}
	return who, rest, nil
}

// user returns a player as their platform knows them, under the name that they have here.
func (s speaker) user(id store.PlayerID) chat.User {
	name := cmp.Or(typed.Plain(s.tx.NameOf(id, s.in), maxNameLength), s.say("player.unnamed"))
	return chat.User{ID: s.platform.userID(id), Name: name}
}

// readChoice reads the size and the rules that a player typed, or returns a word that is neither.
func (t *turn) readChoice(args string) (choose games.Choice, bad string) {
	var size *int
	var rules *engine.Rules
	for _, word := range t.platform.vocabulary.Words(args) {
		if n, ok := typed.Size(word.Meaning); ok && once(&size, n) {
			continue
		}
		if r, ok := typed.Rules(word.Meaning); !ok || !once(&rules, r) {
			return nil, word.Typed
		}
	}
	return func(usual games.Variant) games.Variant {
		return games.Variant{Size: or(size, usual.Size), Rules: or(rules, usual.Rules)}
	}, ""
}
