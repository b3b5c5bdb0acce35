package bot

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/commands"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (d door) Ask(ctx context.Context, pass swipe.Pass, command, data string) (swipe.Answer, error) {
	p := d.platformOf(pass.Home.Chat)
	place, err := placeOfPress(ctx, p, pass, data)
	if err != nil {
		return swipe.Answer{}, err
	}
	pass.Place = place
	var answer delivery.Answer
	var voice words.Voice
	var to delivery.Destination
	err = d.ForApp().Update(ctx, pass, func(tx *ledger.Tx, rights ledger.Rights) {
		a, err := pass.MemberAt(tx, place)
		if err != nil {
			tx.Check(err)
			return
		}
		a.Rights, to = rights, delivery.To(a.Chat, a.Topic)
		answer, voice = p.HandleInApp(tx, a, command, data)
	})
	if read, ok := answer.(delivery.AfterCommit); ok && err == nil {
		err = d.games.View(ctx, func(tx *ledger.Tx) { answer = read(tx) })
	}
	if err != nil {
		return swipe.Answer{}, err
	}

	switch a := answer.(type) {
	case nil: // the page follows the race that the button has changed
		return swipe.Answer{}, nil
	case delivery.Notice:
		return swipe.Answer{Notice: string(a)}, nil
	case delivery.Board:
		notice, _ := a.Preface.(delivery.Notice)
		return swipe.Answer{Game: a.Game, Notice: string(notice)}, nil
	case delivery.Edit:
		return swipe.Answer{View: new(chat.View(a)), Edits: true}, nil
	case delivery.Reply:
		if a.Match != 0 { // a challenge is for the rival, who is in the chat
			p.courier.Answer(ctx, delivery.NewOrigin(chat.Event{Kind: chat.Typed, ID: rand.Text()}, time.Now(), to, voice), a, nil)
			return swipe.Answer{Notice: voice.Say("app.challenged")}, nil
		}
		if a.Picture != nil {
			a.File = a.Picture()
		}
		return swipe.Answer{View: &a.View}, nil
	}
	return swipe.Answer{}, errors.New("a command gave an answer that the app cannot show")
}

// placeOfPress returns the place in which a press in the app counts. That is the player's Home, except
// that a button of one of their matches counts in its chat, unless the player has left that chat.
func placeOfPress(ctx context.Context, p *platform, pass swipe.Pass, data string) (store.Place, error) {
	pressed, _ := button.Parse(data)
	if pressed.Action != button.Rematch && !commands.ActsOnRace(pressed.Action) {
		return pass.Home, nil
	}
	var place store.Place
	var there *store.Chat
	err := p.Ledger.View(ctx, func(tx *ledger.Tx) {
		m := tx.Match(store.MatchID(pressed.ID))
		if m == nil || m.SideOf(pass.Player) == nil {
			return
		}
		if c := tx.Chat(m.Place.Chat); c != nil && !groups.HasLeft(tx, c, pass.Player) {
			place, there = m.Place, c
		}
	})
	if there == nil || place == pass.Home {
		return pass.Home, err
	}
	if membership, _ := p.membership(ctx, there, p.UserID(pass.Player)); membership == chat.MembershipOut {
		return pass.Home, nil // the rules refuse a rematch there
	}
	return place, nil
}
