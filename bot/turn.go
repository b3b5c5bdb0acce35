package bot

import (
	"cmp"
	"slices"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// A turn is the handling of one event, inside a transaction. It may be played more than once,
// so it changes nothing outside that. It speaks the language of the event's user.
type turn struct {
	speaker
	event  chat.Event
	actor  games.Actor
	origin *delivery.Origin
}

// An event's id is kept for longer than a platform would deliver it again. Telegram
// does so for a day with a command, and for minutes with a press.
const (
	pressMemory   = 15 * time.Minute
	commandMemory = 48 * time.Hour
)

const maxNameLength = 32

// newTurn finds an event's chat and player, and stores nothing.
func newTurn(tx *games.Tx, a *arrival) *turn {
	p, e := a.platform, a.Event
	t := &turn{event: e, origin: delivery.NewOrigin(e, a.at), actor: games.Actor{
		Player: tx.Player(p.playerID(e.User)), Chat: cmp.Or(tx.Chat(p.chatID(e.Chat.ID)), a.newChat()), Topic: e.Chat.Topic,
	}}
	switch {
	case e.Rights == chat.RightsModerator:
		t.actor.Rights = games.RightsModerator
	case e.Rights == chat.RightsUnknown && !e.User.Anonymous:
		t.actor.Rights = games.RightsUnknown
	}
	player := *t.actor.Player
	player.Locale = cmp.Or(e.User.Locale, player.Locale)
	t.speaker = p.speakTo(tx, &player, t.actor.Chat)
	return t
}

// play takes the turn's event, unless it has been taken before.
func (t *turn) play() (answer delivery.Answer) {
	if key := t.platform.Qualify(t.event.ID); t.tx.Remembers(key) {
		answer = delivery.Repeat{}
	} else {
		var memory time.Duration
		if answer, memory = t.take(); memory > 0 {
			t.tx.Remember(key, t.tx.Now.Add(memory))
		}
	}
	t.origin.To, t.origin.Voice = delivery.To(t.actor.Chat, t.actor.Topic), t.voice
	t.platform.courier.Prepare(t.tx, t.origin, answer)
	return answer
}

// take also returns for how long the event is to be remembered.
func (t *turn) take() (_ delivery.Answer, memory time.Duration) {
	switch t.event.Kind {
	case chat.Typed:
		t.meet()
		return t.platform.routes.command(t), commandMemory
	case chat.Pressed:
		t.meet()
		return t.platform.routes.press(t), pressMemory
	case chat.Reacted:
		g := t.reactedGame()
		if g == nil {
			return nil, 0 // most reactions are no presses, and must not cost a commit
		}
		t.meet()
		return t.move(g, t.event.Direction), pressMemory
	case chat.Returned:
		return t.comeBack(), 0
	case chat.Joined:
		t.meet()
		t.tx.Arrive(t.actor)
	case chat.Moved:
		t.followMove()
	case chat.Removed:
		if here := t.tx.Chat(t.actor.Chat.ID); here != nil {
			here.Refusing = true
			t.tx.SaveChat(here)
		}
	}
	return nil, commandMemory
}

// meet keeps what the event tells of its user and its chat.
func (t *turn) meet() {
	e, c := t.event, t.actor.Chat
	changed := t.tx.Chat(c.ID) == nil
	set(&c.Refusing, false, &changed)
	set(&c.Server, e.Chat.Server, &changed)
	set(&c.Locale, t.chatLocale(), &changed)
	if c.Private {
		set(&c.With, t.actor.Player.ID, &changed)
	}
	missing := e.Chat.Missing
	if missing == nil && e.Kind == chat.Typed {
		missing = &chat.Missing{} // where only a failed write tells, each command is worth another try
	}
	if missing != nil {
		set(&c.NoPictures, missing.Pictures, &changed)
		set(&c.NoReactions, missing.Reactions, &changed)
		set(&c.NoPosting, missing.Posting, &changed)
	}
	set(&c.Visiting, e.Chat.Visiting || c.NoPosting != "", &changed)
	if changed {
		t.tx.SaveChat(c)
	}
	if t.tx.Meet(t.actor, typed.Plain(e.User.Name, maxNameLength), e.User.Locale); e.User.Name != "" {
		t.tx.MeetInGroup(t.actor, typed.Plain(e.User.Nickname, maxNameLength), e.User.Username)
	}
}

// chatLocale is the chat's own, or else that of whoever last brought up something that is the whole chat's.
func (t *turn) chatLocale() string {
	e, last := t.event, t.actor.Chat.Locale
	if slices.Contains([]string{"play", "new", "daily", "duel"}, e.Command) || e.Data == (button.Data{Action: button.Play}).String() {
		return cmp.Or(e.Chat.Locale, e.User.Locale, last)
	}
	return cmp.Or(e.Chat.Locale, last, e.User.Locale)
}

func set[T comparable](field *T, value T, changed *bool) {
	*changed = *changed || *field != value
	*field = value
}

// followMove handles the news that this chat had another id before.
func (t *turn) followMove() {
	old, address := t.tx.Chat(t.platform.chatID(t.event.MovedFrom)), t.event.Chat.ID
	if old == nil || old.Address == address {
		return
	}
	t.tx.MoveChat(old, address, t.platform.chatID(address))
	if g := t.tx.Seated(games.Actor{Chat: old}, store.ChatGame); g != nil && !games.HasEnded(g) {
		t.tx.Touch(g)
	}
}

func (t *turn) canReplyPrivately() bool { return t.actor.Chat.Private || t.origin.RepliesPrivately() }

// tell is the answer that gives the player a private notice.
func (t *turn) tell(key string, args ...words.Arg) delivery.Answer {
	return delivery.Notice(t.say(key, args...))
}

// refuse is the answer to an action that was not taken.
func (t *turn) refuse(r *games.Refusal) delivery.Answer { return delivery.Notice(t.refusal(r)) }

// afterCommit is the answer that read works out once the turn is committed. It can only read.
func (t *turn) afterCommit(read func() delivery.Answer) delivery.Answer {
	return delivery.AfterCommit(func(tx *games.Tx) delivery.Answer {
		t.tx = tx
		return read()
	})
}
