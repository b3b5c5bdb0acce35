package commands

import (
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// canReplyPrivately reports whether an answer can be shown to the player alone.
func (t *turn) canReplyPrivately() bool {
	_, interactive := t.event.Responder.(chat.Interaction)
	return interactive || t.In.Private || t.actor.InApp
}

// everyone returns a speaker in the chat's language, for an answer that is meant for all who are there.
func (t *turn) everyone() views.Speaker { return t.SpeakIn(t.Tx, t.In) }

// tell answers with a private notice.
func (t *turn) tell(key string, args ...words.Arg) delivery.Answer {
	return delivery.Notice(t.Say(key, args...))
}

// refuse answers an action that was not taken.
func (t *turn) refuse(r *refuse.Refusal) delivery.Answer { return delivery.Notice(t.Refusal(r)) }

// conclude answers a press on a question, and reports the outcome.
func (t *turn) conclude(key string, args ...words.Arg) delivery.Answer {
	return delivery.Conclusion(t.Say(key, args...))
}

// reply answers with a new message, which replaces the previous message in its slot.
func reply(v chat.View, slot string) delivery.Reply {
	return delivery.Reply{Draft: chat.Draft{View: v}, Slot: slot}
}

// slot returns the name of the player's own slot for this kind of message.
func (t *turn) slot(kind string) string { return kind + " " + string(t.actor.Player.ID) }

// commonSlot names the slot for a message that is the same for everyone. Players share the slot if the message is public.
func (t *turn) commonSlot(kind string) string {
	if t.canReplyPrivately() {
		return t.slot(kind)
	}
	return kind
}

// open answers with a game in a new message, or with the refusal if there is one.
func (t *turn) open(g *store.Game, r *refuse.Refusal) delivery.Answer {
	if r != nil {
		return t.refuse(r)
	}
	return delivery.Board{Game: g, Repost: true}
}

// inPrivate answers with a link to the private chat, for what cannot be shown to the player alone here.
func (t *turn) inPrivate(payload ...string) delivery.Answer {
	url := t.PrivateLink(payload...)
	if url == "" {
		return t.tell("private.no_link")
	}
	// The same link serves whoever taps it, so one message is enough.
	return reply(views.OpenPrivately(t.Speaker, chat.Button{Label: t.Say("button.private"), URL: url}), "link "+url)
}

// afterCommit calls read after the commit, and answers with its result. While read runs, t.Tx is a
// transaction that must not write.
func (t *turn) afterCommit(read func() delivery.Answer) delivery.Answer {
	return delivery.AfterCommit(func(tx *ledger.Tx) delivery.Answer {
		t.Tx = tx
		return read()
	})
}
