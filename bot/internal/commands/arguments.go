package commands

import (
	"cmp"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// newVocabulary gathers what players may type in each language. The catalog's "typed.<meaning>" lists the words.
func newVocabulary(catalog *words.Catalog) typed.Vocabulary {
	v := typed.Vocabulary{}
	for _, language := range words.Languages() {
		for meaning := range strings.FieldsSeq("left right up down classic capped chat server global day week all daily yesterday races rounds " + typed.Filler) {
			v.Add(meaning, catalog.Voice("", language).Say("typed."+meaning))
		}
	}
	return v
}

// An option holds one of a command's arguments, which may be given in any order.
type option[T comparable] struct {
	value T
	given bool
}

// set stores the value. It reports false if the option already had a different value.
func (o *option[T]) set(value T) bool {
	clash := o.given && o.value != value
	o.value, o.given = value, true
	return !clash
}

// or returns the option's value, or the default if none was given.
func (o option[T]) or(byDefault T) T {
	if o.given {
		return o.value
	}
	return byDefault
}

// A person is someone whom a command names. They need not be a player yet.
type person struct {
	chat.User
	// id is empty for a user who cannot be a player.
	id store.PlayerID
}

// readTarget returns whom the command names or replies to, if anyone, and its other arguments.
// If it cannot tell who is meant, it returns the answer that says so.
func readTarget(t *turn) (who *person, rest []typed.Word, refusal delivery.Answer) {
	for _, word := range t.vocabulary.Words(t.event.Args) {
		username, isName := strings.CutPrefix(word.Meaning, "@")
		if !isName || who != nil {
			rest = append(rest, word)
			continue
		}
		id := t.actor.Player.ID
		if !strings.EqualFold(username, t.event.User.Username) {
			id = groups.PlayerNamed(t.Tx, t.In, username)
		}
		if id == "" || username == "" {
			return nil, nil, t.tell("player.unknown", views.Word(word.Typed))
		}
		who = &person{t.User(id), id}
	}
	if u := t.event.Target; who == nil && u != nil {
		who = &person{*u, t.PlayerID(*u)}
		who.Name = cmp.Or(typed.Plain(u.Nickname, views.MaxNameLength), typed.Plain(u.Name, views.MaxNameLength), t.User(who.id).Name)
	}
	return who, rest, nil
}

// readChoice reads the size and the rules that a player typed. If a word is neither, it returns the answer that says so.
func readChoice(t *turn) (_ play.Choice, refusal delivery.Answer) {
	var size option[int]
	var rules option[engine.Rules]
	for _, word := range t.vocabulary.Words(t.event.Args) {
		if n, ok := typed.Size(word.Meaning); ok && size.set(n) {
			continue
		}
		if r, ok := typed.Rules(word.Meaning); !ok || !rules.set(r) {
			return nil, t.tell("play.bad_option", views.Word(word.Typed))
		}
	}
	return func(v play.Variant) play.Variant {
		return play.Variant{Size: size.or(v.Size), Rules: rules.or(v.Rules)}
	}, nil
}
