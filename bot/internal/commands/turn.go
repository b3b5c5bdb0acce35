// Package commands is the conversation: what each command and button asks of the rules, and how it is answered.
//
// A handler is a function that takes a turn. It calls an action in package games, has package views put
// the result or the refusal into words, and returns that as its answer. It does no I/O: package
// delivery gives the answer after the commit. routes.go lists the handlers.
package commands

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// A Handler handles the events of one platform. It is safe for concurrent use.
type Handler struct {
	platform *views.Platform
	games    *games.Service
	coach    *coach.Coach
	// backupDays is how long the bot's own backups last, or zero if it makes none.
	backupDays int
	vocabulary typed.Vocabulary
	commands   []command
	buttons    map[button.Action]buttonHandler
}

// New returns the handler for a platform.
func New(p *views.Platform, g *games.Service, c *coach.Coach, backupDays int) *Handler {
	return &Handler{
		platform: p, games: g, coach: c, backupDays: backupDays,
		vocabulary: newVocabulary(p.Words), commands: commandRoutes(), buttons: buttonRoutes(),
	}
}

// A turn is the handling of one event, inside a transaction. The transaction may run more than once,
// so a turn changes nothing outside it. Its speaker speaks to the event's user.
type turn struct {
	views.Speaker
	*Handler
	event chat.Event
	actor ledger.Actor
}

// An event's id is kept for longer than a platform would deliver it again. Telegram redelivers a
// command for a day, and a press for minutes.
const (
	pressMemory   = 15 * time.Minute
	commandMemory = 48 * time.Hour
)

// Handle applies an event, unless it has been applied before. It returns the answer, the place to send
// it to, and the language of the event's user.
func (h *Handler) Handle(tx *ledger.Tx, e chat.Event) (delivery.Answer, delivery.Destination, words.Voice) {
	t, answer := h.newTurn(tx, e), delivery.Answer(delivery.Repeat{})
	if key := t.Qualify(e.ID); !tx.Remembers(key) {
		var memory time.Duration
		answer, memory = dispatch(t)
		if memory > 0 {
			tx.Remember(key, tx.Now.Add(memory))
		}
	}
	return answer, delivery.To(t.In, t.actor.Topic), t.Voice
}

// NewChat returns a record for a chat that is not stored yet.
func (h *Handler) NewChat(c chat.Chat) *store.Chat {
	return &store.Chat{ID: h.platform.ChatID(c.ID), Address: c.ID, Server: c.Server, Private: c.Private, Embedded: c.Embedded, Refusing: c.ID == ""}
}

// newTurn finds an event's chat and player, and stores nothing.
func (h *Handler) newTurn(tx *ledger.Tx, e chat.Event) *turn {
	p := h.platform
	a := ledger.Actor{Player: tx.Player(p.PlayerID(e.User)), Chat: cmp.Or(tx.Chat(p.ChatID(e.Chat.ID)), h.NewChat(e.Chat)), Topic: e.Chat.Topic}
	switch {
	case e.Rights == chat.RightsModerator:
		a.Rights = ledger.RightsModerator
	case e.Rights == chat.RightsUnknown && !e.User.Anonymous:
		a.Rights = ledger.RightsUnknown
	}
	// The answer is in the language that the event reports, which the player's record does not have yet.
	reader := *a.Player
	reader.Locale = cmp.Or(e.User.Locale, reader.Locale)
	t := &turn{Speaker: p.SpeakTo(tx, &reader, a.Chat), Handler: h, event: e, actor: a}
	t.Reader = a.Player
	return t
}

// dispatch runs the handler for the event's kind. It returns the answer, and how long to remember the event's id.
func dispatch(t *turn) (_ delivery.Answer, memory time.Duration) {
	switch t.event.Kind {
	case chat.Typed:
		updateRecords(t)
		return runCommand(t), commandMemory
	case chat.Pressed:
		updateRecords(t)
		return pressButton(t), pressMemory
	case chat.Reacted:
		g := reactedGame(t)
		if g == nil {
			return nil, 0 // most reactions are not moves, and must not cost a commit
		}
		updateRecords(t)
		return move(t, g, t.event.Direction), pressMemory
	case chat.Returned:
		return showFocus(t), 0
	case chat.Joined:
		updateRecords(t)
		groups.BotAdded(t.Tx, t.actor)
	case chat.Left, chat.Entered:
		games.SetMembership(t.Tx, t.In, t.actor.Player.ID, t.event.Kind == chat.Entered)
	case chat.Moved:
		followMovedChat(t)
	case chat.Removed:
		if here := t.Tx.Chat(t.In.ID); here != nil {
			here.Refusing = true
			t.Tx.SaveChat(here)
		}
	}
	return nil, commandMemory
}

// updateRecords stores what the event tells of its chat and its user.
func updateRecords(t *turn) {
	e, c, before := t.event, t.In, *t.In
	c.Refusing, c.Server, c.Locale = false, e.Chat.Server, chatLocale(e, c.Locale)
	if c.Private {
		c.With = t.actor.Player.ID
	}
	missing := e.Chat.Missing
	if missing == nil && e.Kind == chat.Typed {
		missing = &chat.Missing{} // this platform tells of a missing permission only by a failed write, so each command tries again
	}
	if missing != nil {
		c.NoPictures, c.NoReactions, c.NoPosting = missing.Pictures, missing.Reactions, missing.Posting
	}
	c.Visiting = e.Chat.Visiting || c.NoPosting != ""
	if t.Tx.Chat(c.ID) == nil || !reflect.DeepEqual(*c, before) {
		t.Tx.SaveChat(c)
	}
	groups.UpdateProfile(t.Tx, t.actor, typed.Plain(e.User.Name, views.MaxNameLength), e.User.Locale)
	if e.User.Name != "" {
		groups.UpdateMember(t.Tx, t.actor, typed.Plain(e.User.Nickname, views.MaxNameLength), e.User.Username)
	}
	// On Telegram, someone who has left a public group can still press its buttons. They cannot type there.
	if c.IsGroup() && (e.Kind == chat.Typed || c.Server != "" || !groups.HasLeft(t.Tx, c, t.actor.Player.ID)) {
		games.SetMembership(t.Tx, c, t.actor.Player.ID, true)
	}
	if !isMove(e) && !c.Visiting { // a move is spared the read of the group's record
		groups.CheckMembers(t.Tx, c)
	}
}

func isMove(e chat.Event) bool {
	d, _ := button.Parse(e.Data)
	return e.Kind == chat.Reacted || e.Kind == chat.Pressed && d.Action == button.Move
}

func (t *turn) memberCheck() groups.MemberCheck {
	return MemberCheck(t.Tx, t.actor.Player.ID, t.event.Membership)
}

// MemberCheck returns a check that goes by what the platform has said of a player, and stores that. If said is nil,
// the check fails the transaction with a [ledger.MembershipUnknownError], so that the platform can be asked.
func MemberCheck(tx *ledger.Tx, player store.PlayerID, said *chat.Membership) groups.MemberCheck {
	return func(group *store.Chat, byRecord bool) bool {
		if said == nil {
			tx.Check(&ledger.MembershipUnknownError{Group: group})
		}
		if said == nil || *said == chat.MembershipUnknown {
			return byRecord
		}
		games.SetMembership(tx, group, player, *said == chat.MembershipIn)
		return *said == chat.MembershipIn
	}
}

// chatLocale returns the chat's own locale. If the platform reports none, the chat takes the locale of
// the last player who started something for everyone.
func chatLocale(e chat.Event, last string) string {
	if slices.Contains([]string{"play", "new", "daily", "duel", "race"}, e.Command) || e.Data == (button.Data{Action: button.Play}).String() {
		return cmp.Or(e.Chat.Locale, e.User.Locale, last)
	}
	return cmp.Or(e.Chat.Locale, last, e.User.Locale)
}

// followMovedChat handles the news that this chat had another id before. Its messages did not move, so its board is posted again.
func followMovedChat(t *turn) {
	old, address := t.Tx.Chat(t.ChatID(t.event.MovedFrom)), t.event.Chat.ID
	if old == nil || old.Address == address {
		return
	}
	t.Tx.MoveChat(old, address, t.ChatID(address))
	if g := play.Seated(t.Tx, ledger.Actor{Chat: old}, store.ChatGame); g != nil && !g.HasEnded() {
		t.Tx.Touch(g)
	}
}
