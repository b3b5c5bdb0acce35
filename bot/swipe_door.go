package bot

import (
	"cmp"
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/typed"
	"chat2048/store"
)

// ForApp lends the bot to package app. The platforms may be added afterwards, until the app is served.
func (b *Bot) ForApp() swipe.Bot {
	return swipe.Bot{
		Store: b.options.Store, Games: b.tools.games, Words: b.tools.words, Renderer: b.tools.renderer, Themes: themes(),
		Door: door{b.platforms, b.intake}, Narrator: narrator{b.platforms, b.tools},
	}
}

// door is the [swipe.Door].
type door struct {
	platforms *platforms
	intake    *intake
}

func (d door) Setups(ctx context.Context) map[string]chat.AppSetup {
	setups := map[string]chat.AppSetup{}
	for _, p := range d.platforms.all {
		if host, on := p.appHost(); on {
			setups[p.Name] = host.AppSetup(ctx)
		}
	}
	return setups
}

func (d door) Allow(player store.PlayerID) bool {
	if !d.intake.pacing {
		return true
	}
	ok, _ := d.intake.presses.Take(player)
	return ok
}

func (d door) Admit(ctx context.Context, name, proof, link string) (swipe.Pass, string, error) {
	for _, p := range d.platforms.all {
		if host, on := p.appHost(); on && p.Name == name {
			visit, err := host.Prove(ctx, proof)
			if err != nil {
				return swipe.Pass{}, "", err
			}
			visit.Link = cmp.Or(visit.Link, link)
			pass, err := p.admit(ctx, visit)
			return pass, visit.Grant, err
		}
	}
	return swipe.Pass{}, "", chat.ErrUnproven
}

// errMembershipUnknown undoes an admission, so that the platform can be asked outside its transaction.
var errMembershipUnknown = errors.New("the membership must be looked up")

func (p *platform) admit(ctx context.Context, visit chat.Visit) (pass swipe.Pass, err error) {
	linked, genuine := p.linkedGame(visit.Link)
	if visit.Link != "" && !genuine {
		return pass, chat.ErrUnproven
	}
	var group chat.Place
	var member *bool
	enter := func(tx *games.Tx) {
		a := p.meetVisitor(tx, visit)
		there, g, r := tx.Visit(a, linked, func(c *store.Chat) bool {
			if group.Chat = c.Address; member == nil {
				tx.Fail(errMembershipUnknown)
			}
			return member != nil && *member
		})
		switch s := p.speakTo(tx, a.Player, a.Chat); {
		case r.Is(games.Elsewhere):
			tx.Fail(&swipe.Denial{Text: s.say("app.not_member")})
		case r != nil:
			tx.Fail(&swipe.Denial{Text: s.refusal(r)})
		default:
			if tx.Chat(there.Chat.ID) == nil {
				tx.SaveChat(there.Chat)
			}
			pass = swipe.Pass{Player: a.Player.ID, Place: there.Place(), Kind: g.Kind, Game: g.ID}
		}
	}
	if err = p.games.Update(ctx, enter); !errors.Is(err, errMembershipUnknown) {
		return pass, err
	}
	member = new(false)
	if linker, ok := p.adapter.(chat.AppLinker); ok {
		if *member, err = linker.IsMember(ctx, group, visit.User.ID); err != nil {
			return pass, err
		}
	}
	err = p.games.Update(ctx, enter)
	return pass, err
}

// meetVisitor leaves a known chat as it is, since a visit tells less of it than an event.
func (p *platform) meetVisitor(tx *games.Tx, visit chat.Visit) games.Actor {
	c := visit.Chat
	a := games.Actor{Player: tx.Player(p.playerID(visit.User)), Chat: tx.Chat(p.chatID(c.ID)), Live: true}
	if a.Chat == nil {
		a.Chat = &store.Chat{ID: p.chatID(c.ID), Address: c.ID, Server: c.Server, Private: c.Private, Visiting: c.Visiting}
		if c.Private {
			a.Chat.With = a.Player.ID
		}
	}
	tx.Meet(a, typed.Plain(visit.User.Name, maxNameLength), visit.User.Locale)
	return a
}

// RightsOf takes a player whose rights cannot be found out for a plain member.
func (d door) RightsOf(ctx context.Context, pass swipe.Pass) games.Rights {
	p, moderator := d.platforms.of(pass.Place.Chat), false
	var in chat.Place
	err := p.games.View(ctx, func(tx *games.Tx) {
		moderator = tx.Counter(p.moderatorKey(pass.Player, pass.Place.Chat)) > uint64(tx.Now.Unix())
		if c := tx.Chat(pass.Place.Chat); c != nil {
			in = chat.Place{Chat: c.Address, Embedded: c.Embedded}
		}
	})
	if lookup, ok := p.adapter.(chat.ModeratorLookup); ok && err == nil {
		ctx, cancel := context.WithTimeout(ctx, lookupDeadline)
		defer cancel()
		moderator, err = lookup.IsModerator(ctx, in, p.userID(pass.Player))
	}
	if err != nil {
		d.intake.log.Warn("could not look up a user's rights", "platform", p.Name, "error", err)
	} else if moderator {
		return games.RightsModerator
	}
	return games.RightsNone
}
