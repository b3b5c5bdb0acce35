package delivery

import (
	"context"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// An Origin holds what is needed of an event to answer it.
type Origin struct {
	// To is where the event happened, and Voice speaks its user's language.
	To    Destination
	Voice words.Voice

	kind chat.EventKind
	id   string
	// pressed is the message whose button was pressed, and source the user's message that holds the command.
	pressed   chat.MessageID
	source    chat.MessageID
	responder chat.Responder
	// interaction is the responder, if it can also write messages.
	interaction chat.Interaction
	arrived     time.Time
}

// NewOrigin returns the origin of an event that arrived at the given time.
func NewOrigin(e chat.Event, arrived time.Time, to Destination, voice words.Voice) *Origin {
	interaction, _ := e.Responder.(chat.Interaction)
	return &Origin{
		To: to, Voice: voice, kind: e.Kind, id: e.ID, pressed: e.Message, source: e.Source,
		responder: e.Responder, interaction: interaction, arrived: arrived,
	}
}

// replyTo returns the message that an answer quotes. In a private chat, answers quote nothing.
func (o *Origin) replyTo() chat.MessageID {
	if o.To.private {
		return ""
	}
	return o.source
}

// An Answer is what an event gets: one of the types below, a [Task], a [Launch], or nil, which acknowledges the event and shows nothing.
type Answer interface{ isAnswer() }

// A Notice is a line that only the user sees. Where a command cannot be answered privately, it is sent
// as a message. Reactions get no notice.
type Notice string

// A Reply is a new message where the event happened.
type Reply struct {
	chat.Draft
	// Slot, if set, names the message's slot. The message is removed when the next message in that slot
	// and place is posted.
	Slot string
	// Match, if set, is the match that the message is about. The message replaces the match's earlier
	// message, and its id is stored in the match.
	Match store.MatchID
}

// A Conclusion answers a press on a yes-or-no question. It reports the outcome, and the question is removed.
type Conclusion string

// An Edit replaces the pressed message.
type Edit chat.View

// A Board is a game's board, brought up to date.
type Board struct {
	Game *store.Game
	// Repost shows the board in a new message, at the bottom of the place where the event happened, and
	// removes the old message.
	Repost bool
	// Expand, if set, says whether the board is to show the buttons behind More. The next move hides them.
	Expand *bool
	// InterimNotice describes the event's outcome. It is shown only if the redraw has to wait.
	InterimNotice string
	// Preface, if set, is a [Notice], a [Reply], a [Conclusion] or an [Edit] that comes before the board.
	Preface Answer
}

// A Repeat answers an event that the platform has sent before.
type Repeat struct{}

// repeatDelay holds back the answer to a repeated press. Telegram accepts one answer for a press, so the original event's answer must go first.
const repeatDelay = time.Second

// AfterCommit computes an answer in a read-only transaction after the commit. That takes no
// locks, so reading a leaderboard blocks none of the players on it.
type AfterCommit func(*ledger.Tx) Answer

func (Notice) isAnswer()      {}
func (Repeat) isAnswer()      {}
func (Reply) isAnswer()       {}
func (Conclusion) isAnswer()  {}
func (Edit) isAnswer()        {}
func (Board) isAnswer()       {}
func (AfterCommit) isAnswer() {}
func (Task) isAnswer()        {}
func (Launch) isAnswer()      {}

// Answer starts to give an event its answer. committed holds the records of its transaction, if it had one.
func (c *Courier) Answer(ctx context.Context, o *Origin, answer Answer, committed *ledger.Records) {
	c.outbox.noteVisit(o)
	c.outbox.closeMenu(o)
	switch a := answer.(type) {
	case nil:
		c.outbox.notify(o, "")
	case Repeat:
		c.answerRepeat(o)
	case AfterCommit:
		if err := c.Ledger.View(ctx, func(tx *ledger.Tx) { answer = a(tx) }); err != nil {
			c.Log.Error("could not read an answer", "error", err)
			answer = Notice(o.Voice.Say("error.internal"))
		}
		c.Answer(ctx, o, answer, nil)
	case Board:
		c.answerWithBoard(o, a, committed)
	case Launch:
		c.outbox.launch(o, a)
	case Task:
		c.startTask(o, a)
	default:
		c.outbox.say(o, answer)
	}
}

// Notify sends a notice for an event that never reached the store.
func (c *Courier) Notify(o *Origin, notice string) { c.outbox.notify(o, notice) }

func (c *Courier) answerRepeat(o *Origin) {
	switch {
	case o.responder == nil:
	case o.kind == chat.Typed:
		c.outbox.notify(o, o.Voice.Say("error.repeated"))
	case o.interaction != nil:
		c.outbox.notify(o, "")
	default:
		c.Workers.After(repeatDelay, func(context.Context) { c.outbox.notify(o, "") })
	}
}

func (c *Courier) answerWithBoard(o *Origin, b Board, committed *ledger.Records) {
	pending := &pendingAnswer{Origin: o, notice: b.InterimNotice}
	switch {
	case o.interaction == nil:
	case o.kind == chat.Pressed:
		pending.notice = "" // an interaction has no toasts, so the notice would be a new message
	case b.Game.Post.Message == "":
		pending.notice = o.Voice.Say("board.coming")
	case b.Preface == nil && b.InterimNotice != "":
		b.Preface = Notice(b.InterimNotice) // the board is an older message, and a command must have an answer of its own
	}
	id, wanted := b.Game.ID, redraw{version: b.Game.Post.Version, committed: committed, answer: pending, since: o.arrived}
	if b.Preface != nil {
		pending.answered = true
		c.outbox.say(o, b.Preface)
	}
	// In a group the board does not wait for its preface, which may be far back in the chat's queue.
	if b.Preface == nil || o.interaction == nil && !o.To.private {
		c.painter.request(id, wanted)
		return
	}
	release := c.painter.hold(id, wanted)
	if !c.outbox.afterMessages(o, func(context.Context) { release() }) {
		release()
	}
}
