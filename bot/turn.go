package bot

import (
	"cmp"
	"context"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// A turn is the handling of one event or timer, inside a transaction. It may be played more
// than once, so it changes nothing but its ledger and its outcome.
type turn struct {
	*ledger
	outcome
	site  *site
	event chat.Event
	here  *store.Chat
	place store.Place
	// player has an empty ID if the turn is a timer's, or its user is anonymous.
	player *store.Player
}

// An event's id is kept for longer than a platform would deliver it again. Telegram
// does so for a day with a command, and for minutes with a press.
const (
	pressMemory   = 15 * time.Minute
	commandMemory = 48 * time.Hour
)

const maxNameLength = 32

// takeEvent plays the turn's event, unless it has been played before.
func (t *turn) takeEvent() {
	e := t.event
	t.arrive()
	key := t.site.qualify(e.ID)
	seen, err := t.tx.Remembered(key)
	if t.checkRead(err); seen {
		t.repeated = true
		if e.Kind == chat.Typed && e.Responder != nil {
			t.tell("error.repeated")
		}
		return
	}
	memory := commandMemory
	switch e.Kind {
	case chat.Typed:
		t.meet()
		t.bot.routes.command(t)
	case chat.Pressed:
		memory = pressMemory
		t.meet()
		t.bot.routes.press(t)
	case chat.Reacted:
		memory = pressMemory
		g := t.gameShownIn(e.Message)
		if g == nil || t.lookOf(t.site, g, t.here).controls == chat.Buttons {
			return // most reactions are no presses, and must not cost a commit
		}
		t.meet()
		t.pressArrow(g, e.Direction)
	case chat.Moved:
		t.followMove()
	case chat.Removed:
		if t.chat(t.here.ID) != nil {
			t.here.Refusing = true
			t.saveChat(t.here)
		}
	}
	t.check(t.tx.Remember(key, t.now.Add(memory)))
}

func (t *turn) playSequel(ctx context.Context) {
	if t.sequel == nil {
		return
	}
	err := t.bot.view(ctx, func(l *ledger) {
		t.ledger = l
		t.sequel()
	})
	if err != nil {
		t.bot.log.Error("could not read an answer", "error", err)
		t.letters = nil
		t.tell("error.internal")
	}
}

// arrive finds the event's chat and player, and stores nothing.
func (t *turn) arrive() {
	e := t.event
	id := t.site.chatID(e.Chat.ID)
	if t.here = t.chat(id); t.here == nil {
		t.here = &store.Chat{ID: id, Address: e.Chat.ID, Private: e.Chat.Private, Embedded: e.Chat.Embedded}
	}
	t.place = store.Place{Chat: t.here.ID, Topic: e.Chat.Topic}
	if t.player = t.knownPlayer(t.site.playerID(e.User)); t.player == nil {
		t.player = &store.Player{ID: t.site.playerID(e.User)}
	}
	voice := t.site.voice(t.player.Preferences.Language, cmp.Or(e.User.Locale, t.player.Locale, t.here.Locale))
	t.outcome = newOutcome(e, t.site.destination(t.here, t.place.Topic), voice)
}

// meet keeps what the event tells of its chat and its user. A stranger is stored only once they play.
func (t *turn) meet() {
	t.meetPlayer()
	t.meetChat()
}

func (t *turn) meetPlayer() {
	e, p := t.event, t.player
	if p.ID == "" {
		return
	}
	name, locale := cmp.Or(typed.Plain(e.User.Name, maxNameLength), p.Name), cmp.Or(e.User.Locale, p.Locale)
	if name != p.Name || locale != p.Locale {
		if p.Name, p.Locale = name, locale; t.knownPlayer(p.ID) != nil {
			t.savePlayer(p)
		}
	}
	t.players[p.ID] = p
}

func (t *turn) meetChat() {
	e, c := t.event, t.here
	changed := t.chat(c.ID) == nil
	set(&c.Refusing, false, &changed)
	set(&c.Server, e.Chat.Server, &changed)
	set(&c.Locale, cmp.Or(e.Chat.Locale, c.Locale, e.User.Locale), &changed)
	if c.Private {
		set(&c.With, t.player.ID, &changed)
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
		t.saveChat(c)
	}
	t.to = t.site.destination(c, t.place.Topic)
}

func set[T comparable](field *T, value T, changed *bool) {
	*changed = *changed || *field != value
	*field = value
}

// followMove handles the news that this chat had another id before.
func (t *turn) followMove() {
	old := t.chat(t.site.chatID(t.event.MovedFrom))
	if old == nil || old.Address == t.event.Chat.ID {
		return
	}
	t.moveChat(t.site, old, t.event.Chat.ID)
	if g := t.game(t.seat(store.Place{Chat: old.ID}, "").Game); g != nil && !hasEnded(g) {
		t.redraw(g)
	}
}

// isModerator may undo the turn, which is then played again with the user's rights known.
func (t *turn) isModerator() bool {
	if t.here.Private {
		return true
	}
	if t.event.Rights == chat.RightsUnknown && !t.event.User.Anonymous {
		t.check(errRightsUnknown)
	}
	return t.event.Rights == chat.RightsModerator
}

// canWhisper reports whether a message can be shown to the player alone.
func (t *turn) canWhisper() bool { return t.here.Private || t.line != nil }

// askerMark stands for a player in a button that obeys only them.
func (b *Bot) askerMark(id store.PlayerID) string { return b.seal("asker", string(id)) }

// own makes a button obey this turn's player alone.
func (t *turn) own(d button.Data) string {
	d.Asker = t.bot.askerMark(t.player.ID)
	return d.String()
}

// isAsker reports whether a button obeys this player. An anonymous admin presses
// under their own name, so what they asked for obeys any moderator.
func (t *turn) isAsker(d button.Data) bool {
	return d.Asker == t.bot.askerMark(t.player.ID) || d.Asker == t.bot.askerMark("") && t.isModerator()
}

// question asks the player to confirm something. The key of the button's label is the question's with "_yes".
func (t *turn) question(key string, yes button.Data, args ...words.Arg) chat.View {
	style := chat.Danger
	if yes.Action == button.HintYes || yes.Action == button.UndoYes {
		style = chat.Primary // nothing is lost
	}
	return chat.View{Private: true, Text: t.say(key, args...), Buttons: [][]chat.Button{{
		{Label: t.say(key + "_yes"), Data: t.own(yes), Style: style},
		{Label: t.say("button.no"), Data: t.own(button.Data{Action: button.Dismiss})},
	}}}
}

// askAbout asks a question that lapses when the game moves on.
func (t *turn) askAbout(g *store.Game, key string, yes button.Action, arg string) {
	t.reply(t.question(key, button.Data{Action: yes, ID: uint64(g.ID), Number: g.Revision, Arg: arg}, words.Number("Score", g.Position.Score)))
}

// nameIn returns a player's name, or what stands for one that is unknown or forgotten.
func nameIn(v words.Voice, p *store.Player) string {
	if p == nil || p.Name == "" {
		return v.Say("player.unnamed")
	}
	return p.Name
}
