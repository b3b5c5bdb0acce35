package delivery

import (
	"context"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// An Origin is an event as far as answering it goes.
type Origin struct {
	// To is where it happened, and Voice speaks its user's language.
	To    Destination
	Voice words.Voice

	kind      chat.EventKind
	id        string
	pressed   chat.MessageID
	source    chat.MessageID
	responder chat.Responder
	// interaction is the responder, if it can also write messages.
	interaction chat.Interaction
	arrived     time.Time
}

// NewOrigin returns the origin of an event that arrived at the given time.
func NewOrigin(e chat.Event, arrived time.Time) *Origin {
	interaction, _ := e.Responder.(chat.Interaction)
	return &Origin{kind: e.Kind, id: e.ID, pressed: e.Message, source: e.Source, responder: e.Responder, interaction: interaction, arrived: arrived}
}

// replyTo returns the message that an answer quotes, which in a private chat it need not.
func (o *Origin) replyTo() chat.MessageID {
	if o.To.private {
		return ""
	}
	return o.source
}

// RepliesPrivately reports whether an answer can be shown to the event's user alone, in any chat.
func (o *Origin) RepliesPrivately() bool { return o.interaction != nil }

// An Answer is what an event gets: one of the types below, a [Job], a [Launch], or nil, which only ends the user's wait.
type Answer interface{ isAnswer() }

// A Notice is a line for the user alone. Where a command cannot be answered so, it is a message. A reaction gets none.
type Notice string

// A Reply is a new message where the event happened.
type Reply struct {
	chat.View
	Picture func() *chat.File
	// Slot, if set, has the message removed when the next one in the same slot and place is posted.
	Slot string
	// Sent, if set, stores which message it was.
	Sent func(*games.Tx, chat.MessageID)
}

// A Conclusion says what came of the pressed question, which is then out of the way.
type Conclusion string

// A Revision replaces the pressed message.
type Revision chat.View

// A Board is a game's board, brought up to date.
type Board struct {
	Game *store.Game
	// Anew shows it in a new message, at the bottom of the place where the event happened, and retires the old one.
	Anew bool
	// InterimNotice says what came of the event, for where the board does not show that at once.
	InterimNotice string
	// After, if set, is a [Notice], a [Reply], a [Conclusion] or a [Revision] that comes first.
	After Answer
}

// A Repeat answers an event that has been delivered before.
type Repeat struct{}

// repeatPatience lets the answer to the first delivery go first, where a press takes only one.
const repeatPatience = time.Second

// AfterCommit works an answer out in a view that follows the commit, where it
// locks nothing, so that reading a leaderboard holds up none of the players on it.
type AfterCommit func(*games.Tx) Answer

func (Notice) isAnswer()      {}
func (Repeat) isAnswer()      {}
func (Reply) isAnswer()       {}
func (Conclusion) isAnswer()  {}
func (Revision) isAnswer()    {}
func (Board) isAnswer()       {}
func (AfterCommit) isAnswer() {}
func (Job) isAnswer()         {}

// Prepare stores, in the event's own transaction, which message is to show the board that answers it.
func (c *Courier) Prepare(tx *games.Tx, o *Origin, answer Answer) {
	b, ok := answer.(Board)
	here := tx.Chat(o.To.id)
	if !ok || here == nil {
		return
	}
	g := b.Game
	switch {
	// A command's interaction cannot reach the old message.
	case b.Anew, needsInteraction(g, here) && o.kind == chat.Typed:
		if g.Place != (store.Place{Chat: here.ID, Topic: o.To.place.Topic}) || g.Post.Private {
			if from := tx.Chat(g.Place.Chat); from != nil && !needsInteraction(g, from) && messageOf(g, from) != "" {
				to, old := To(from, g.Place.Topic), messageOf(g, from)
				tx.OnCommit(func(*games.Records) { c.outbox.retire(to, old) })
			}
			g.Post.Retired = "" // the board's writer cannot reach it from here
		} else if g.Post.Message != "" {
			g.Post.Retired = g.Post.Message
		}
		g.Post.Message, g.Post.Picture = "", false
		if tx.Bring(g, here, o.To.place.Topic); here.Embedded {
			g.Post.Message, g.Post.Address = string(o.pressed), here.Address
		}
		tx.Touch(g)
	// Such a board is wherever the player presses it.
	case needsInteraction(g, here) && o.kind == chat.Pressed && o.pressed != messageOf(g, here):
		g.Post.Message, g.Post.Address = string(o.pressed), here.Address
		tx.Touch(g)
	}
}

// needsInteraction reports whether a board can be written through an interaction alone.
func needsInteraction(g *store.Game, here *store.Chat) bool { return g.Post.Private || here.Visiting }

// messageOf returns the message that shows a game, or none if the chat has moved away from it.
func messageOf(g *store.Game, here *store.Chat) chat.MessageID {
	if g.Post.Address != here.Address {
		return ""
	}
	return chat.MessageID(g.Post.Message)
}

// Shows reports whether a message shows a game, or did until lately. A new game may have to retire another's.
func Shows(m chat.MessageID, g *store.Game, here *store.Chat) bool {
	return m != "" && (m == messageOf(g, here) || string(m) == g.Post.Retired && g.Position.Moves > 0)
}

// Answer starts to give an event its answer. committed holds the records of its transaction, if it had one.
func (c *Courier) Answer(ctx context.Context, o *Origin, answer Answer, committed *games.Records) {
	c.outbox.noteVisit(o)
	switch a := answer.(type) {
	case nil:
		c.outbox.notify(o, "")
	case Repeat:
		c.answerRepeat(o)
	case AfterCommit:
		if err := c.Games.View(ctx, func(tx *games.Tx) { answer = a(tx) }); err != nil {
			c.Log.Error("could not read an answer", "error", err)
			answer = Notice(o.Voice.Say("error.internal"))
		}
		c.Answer(ctx, o, answer, nil)
	case Board:
		c.answerWithBoard(o, a, committed)
	case Launch:
		c.outbox.launch(o, a)
	case Job:
		c.startJob(o, a)
	default:
		c.outbox.say(o, answer)
	}
}

// Notify is Answer with a [Notice], for an event that never reached the store.
func (c *Courier) Notify(o *Origin, notice string) { c.outbox.notify(o, notice) }

func (c *Courier) answerRepeat(o *Origin) {
	switch {
	case o.responder == nil:
	case o.kind == chat.Typed:
		c.outbox.notify(o, o.Voice.Say("error.repeated"))
	case o.interaction != nil:
		c.outbox.notify(o, "")
	default:
		c.Workers.After(repeatPatience, func(context.Context) { c.outbox.notify(o, "") })
	}
}

func (c *Courier) answerWithBoard(o *Origin, b Board, committed *games.Records) {
	call := &boardCall{Origin: o, interimNotice: b.InterimNotice}
	switch {
	case o.interaction == nil:
	case o.kind == chat.Pressed:
		call.interimNotice = "" // an interaction's notice would be a message
	case b.Game.Post.Message == "":
		call.interimNotice = o.Voice.Say("board.coming")
	case b.After == nil && b.InterimNotice != "":
		b.After = Notice(b.InterimNotice) // the board is an older message, and a command must have an answer of its own
	}
	id, wanted := b.Game.ID, order{version: b.Game.Post.Version, committed: committed, call: call, since: o.arrived}
	if call.answered = b.After != nil; call.answered {
		c.outbox.say(o, b.After)
	}
	// In a group the board does not wait for a message, which may be far back in the chat's queue.
	if !call.answered || o.interaction == nil && !o.To.private {
		c.painter.request(id, wanted)
		return
	}
	release := c.painter.hold(id, wanted)
	if !c.outbox.afterMessages(o, func(context.Context) { release() }) {
		release()
	}
}
