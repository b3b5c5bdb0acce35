package bot

import (
	"cmp"
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/commands"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/store"
)

// ForApp returns the parts of the bot that package app uses. The platforms may be added afterwards,
// until the app is served.
func (b *Bot) ForApp() swipe.Bot {
	return swipe.Bot{Store: b.options.Store, Games: b.games, Coach: b.coach, Words: b.options.Words, Renderer: b.renderer, Door: door{b}}
}

// door is the [swipe.Door]: the intake for players who come through the app.
type door struct{ *Bot }

func (d door) Setups(ctx context.Context) map[string]chat.AppSetup {
	setups := map[string]chat.AppSetup{}
	for _, p := range d.platforms {
		if host := p.AppHost(); host != nil {
			setups[p.Name] = host.AppSetup(ctx)
		}
	}
	return setups
}

func (d door) PlatformOf(id store.ChatID) *views.Platform {
	return cmp.Or(d.platformOf(id), &platform{}).Platform
}

func (d door) Allow(player store.PlayerID) bool {
	if !d.options.Pacing {
		return true
	}
	ok, _ := d.intake.presses.Take(player)
	return ok
}

func (d door) Admit(ctx context.Context, name, proof, link string) (swipe.Pass, string, error) {
	p := d.platformOf(store.ChatID(name))
	if p == nil || p.AppHost() == nil {
		return swipe.Pass{}, "", chat.ErrUnproven
	}
	visit, err := p.AppHost().Prove(ctx, proof)
	if err != nil {
		return swipe.Pass{}, "", err
	}
	visit.Link = cmp.Or(visit.Link, link)
	if link == swipe.NoLink {
		visit.Link = ""
	}
	pass, err := admit(ctx, p, visit)
	return pass, visit.Grant, err
}

// admit opens the game that a visit leads to. If that depends on whether the visitor belongs to its
// group, it asks the platform and runs the transaction again.
func admit(ctx context.Context, p *platform, visit chat.Visit) (pass swipe.Pass, err error) {
	linked, genuine := p.ReadAppLink(visit.Link)
	race := p.ReadRaceAppLink(visit.Link)
	if visit.Link != "" && !genuine && race == 0 {
		return pass, chat.ErrUnproven
	}
	var said *chat.Membership
	enter := func(tx *ledger.Tx) {
		a := visitor(tx, p, visit)
		isMember := commands.MemberCheck(tx, a.Player.ID, said)
		there, g, r := openLink(tx, a, linked, race, isMember)
		switch s := p.SpeakTo(tx, a.Player, a.Chat); {
		case r.Is(refuse.Elsewhere):
			tx.Check(&swipe.Denial{Text: s.Say("app.not_member")})
		case r != nil:
			tx.Check(&swipe.Denial{Text: s.Refusal(r)})
		default:
			// A puzzle or a duel opens wherever it was dealt, which does not prove that its player is still in
			// that group.
			home := there
			if g != nil && g.Terms().Timed { // a racer's board may be in their private chat
				home = contest.AtRace(tx, there, tx.Match(g.Match))
			}
			if home.Chat.ID != a.Chat.ID && race == 0 && g.Terms().Private && !isMember(home.Chat, !groups.HasLeft(tx, home.Chat, a.Player.ID)) {
				home = a
			}
			if tx.Chat(home.Chat.ID) == nil {
				tx.SaveChat(home.Chat)
			}
			pass = swipe.Pass{Player: a.Player.ID, Home: home.Place(), Race: race}.For(g)
		}
	}
	err = p.Ledger.Update(ctx, enter)
	unknown, mustAsk := errors.AsType[*ledger.MembershipUnknownError](err)
	if !mustAsk {
		return pass, err
	}
	membership, lookupErr := p.membership(ctx, unknown.Group, visit.User.ID)
	said = &membership
	err = p.Ledger.Update(ctx, enter)
	if _, denied := errors.AsType[*swipe.Denial](err); denied && lookupErr != nil {
		return pass, lookupErr // another attempt may find that they are a member
	}
	if membership == chat.MembershipOut { // the denial has rolled its transaction back, and their open pages must end too
		err = cmp.Or(p.Ledger.Update(ctx, func(tx *ledger.Tx) { games.SetMembership(tx, unknown.Group, p.PlayerID(visit.User), false) }), err)
	}
	return pass, err
}

// openLink follows a link to a race if there is one, and else to a game.
func openLink(
	tx *ledger.Tx, a ledger.Actor, game store.GameID, race store.MatchID, isMember groups.MemberCheck,
) (ledger.Actor, *store.Game, *refuse.Refusal) {
	if race != 0 {
		return contest.OpenRaceLink(tx, a, race, isMember)
	}
	return play.OpenLink(tx, a, game, isMember)
}

// visitor returns the actor for a visit. It leaves a known chat's record as it is, since a visit says
// less about the chat than an event does.
func visitor(tx *ledger.Tx, p *platform, visit chat.Visit) ledger.Actor {
	a := ledger.Actor{Player: tx.Player(p.PlayerID(visit.User)), Chat: tx.Chat(p.ChatID(visit.Chat.ID)), InApp: true}
	if a.Chat == nil {
		a.Chat = p.NewChat(visit.Chat)
		a.Chat.Visiting = visit.Chat.Visiting
		if a.Chat.Private {
			a.Chat.With = a.Player.ID
		}
	}
	groups.UpdateProfile(tx, a, typed.Plain(visit.User.Name, views.MaxNameLength), visit.User.Locale)
	return a
}

// RightsOf treats a player whose rights cannot be found out as a plain member.
func (d door) RightsOf(ctx context.Context, pass swipe.Pass) ledger.Rights {
	p, moderator := d.platformOf(pass.Place.Chat), false
	var in chat.Place
	err := d.games.View(ctx, func(tx *ledger.Tx) {
		moderator = groups.WasModerator(tx, pass.Player, pass.Place.Chat)
		if c := tx.Chat(pass.Place.Chat); c != nil {
			in = chat.Place{Chat: c.Address, Embedded: c.Embedded}
		}
	})
	if err == nil && (moderator || p.isModerator(ctx, in, p.UserID(pass.Player))) {
		return ledger.RightsModerator
	}
	return ledger.RightsNone
}
