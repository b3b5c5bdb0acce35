package bot

import (
	"context"
	"slices"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// An outcome is what is to be said and shown once a turn is committed.
type outcome struct {
	origin
	repeated bool
	notice   string
	letters  []letter
	boards   []boardRef
	// answer is the game whose board answers the event, if any. Where its redraw
	// has to wait, meanwhile is the answer.
	answer    store.GameID
	meanwhile string
	job       *job
	// sequel is the rest of the turn, which only reads. It runs after the commit, where it
	// locks nothing, so that reading a leaderboard holds up none of the players on it.
	sequel func()
}

// An origin is an event as far as answering it goes. The zero origin has nobody to answer.
type origin struct {
	kind      chat.EventKind
	id        string
	pressed   chat.MessageID
	responder chat.Responder
	// line is the responder, if it can also write messages.
	line  chat.Interaction
	to    destination
	voice words.Voice
}

type boardRef struct {
	site *site
	game store.GameID
}

// A draft is a view whose picture is still to be drawn, since no drawing is done in a transaction.
type draft struct {
	chat.View
	picture func() *chat.File
}

// A letter is a message other than a board.
type letter struct {
	draft
	to destination
	// replaces is the message to edit. Without one, a new message is sent.
	replaces chat.MessageID
}

func newOutcome(e chat.Event, to destination, voice words.Voice) outcome {
	line, _ := e.Responder.(chat.Interaction)
	return outcome{origin: origin{kind: e.Kind, id: e.ID, pressed: e.Message, responder: e.Responder, line: line, to: to, voice: voice}}
}

// say speaks in the player's language.
func (o *origin) say(key string, args ...words.Arg) string { return o.voice.Say(key, args...) }

// tell gives the player a private notice.
func (o *outcome) tell(key string, args ...words.Arg) { o.notice = o.say(key, args...) }

// reply posts a message where the event happened.
func (o *outcome) reply(v chat.View) { o.post(o.to, draft{View: v}) }

func (o *outcome) post(to destination, d draft) {
	o.letters = append(o.letters, letter{draft: d, to: to})
}

// revise replaces the pressed message.
func (o *outcome) revise(v chat.View) {
	o.letters = append(o.letters, letter{draft: draft{View: v}, to: o.to, replaces: o.pressed})
}

// conclude replaces a question with what came of it.
func (o *outcome) conclude(key string, args ...words.Arg) {
	o.revise(chat.View{Text: o.say(key, args...)})
}

func (o *outcome) addBoard(ref boardRef) {
	if ref.site != nil && !slices.Contains(o.boards, ref) {
		o.boards = append(o.boards, ref)
	}
}

// carryOut starts all that an outcome asks for. It does not block.
func (b *Bot) carryOut(o *outcome, since time.Time) {
	boardAnswers := o.answer != 0 && o.notice == "" && len(o.letters) == 0 && o.job == nil
	if !boardAnswers {
		b.answer(o)
	}
	for _, ref := range o.boards {
		var call *boardCall
		if ref.game == o.answer {
			call = &boardCall{origin: o.origin, meanwhile: o.meanwhile, answered: !boardAnswers}
		}
		if call != nil && call.answered && o.line != nil {
			// The board must follow what else goes through this interaction.
			b.outbox.inTurn(&o.origin, func(context.Context) { b.painter.request(ref, call, since) })
		} else {
			b.painter.request(ref, call, since)
		}
	}
	if o.job != nil {
		b.startJob(&o.origin, o.job)
	}
}

// answer answers the event with something other than a board, and posts the letters.
func (b *Bot) answer(o *outcome) {
	// An interaction that has answered with a new message can no longer edit the pressed one.
	// So an edit goes first, and a press whose board is still to be drawn is acknowledged first.
	letters := o.letters
	for len(letters) > 0 && letters[0].replaces != "" {
		b.outbox.send(&o.origin, letters[0])
		letters = letters[1:]
	}
	switch {
	case o.notice != "":
		b.outbox.notify(&o.origin, o.notice)
	case o.line != nil && len(letters) > 0 && o.answer == 0 && letters[0].to.place == o.to.place:
		// The letter is the answer.
	case o.job != nil && (o.line != nil || o.job.brief):
		// The job answers.
	case o.kind == chat.Pressed:
		b.outbox.notify(&o.origin, "")
	}
	for _, l := range letters {
		b.outbox.send(&o.origin, l)
	}
}
