package commands

import (
	"cmp"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// Announcement composes the message that a job asks for. It returns nil if there is nothing to tell after all.
func (h *Handler) Announcement(tx *ledger.Tx, job ledger.Job) *delivery.Announcement {
	in := tx.Chat(job.Place.Chat)
	switch {
	case job.Kind == ledger.SendReminder:
		return reminder(h.platform.SpeakTo(tx, tx.Player(job.Player), &store.Chat{Private: true}))
	case job.Kind == ledger.UpdateCard:
		return dailyCard(h.platform, tx, job)
	case job.Kind == ledger.UpdateRaceCard:
		return raceCard(h.platform, tx, job)
	case in == nil:
		return nil
	}
	s, g, m := h.platform.SpeakIn(tx, in), tx.Game(job.Game), tx.Match(job.Match)
	a := &delivery.Announcement{To: delivery.To(in, job.Place.Topic), Voice: s.Voice}
	switch kind := job.Kind; {
	case kind == ledger.PostGreeting:
		a.View = views.Hello(s)
	case kind == ledger.PostSummary:
		a.View = views.Standings(s, job.Day)
	case kind == ledger.PostChampion && views.HasChampion(s, job.Day):
		a.View = views.Champion(s, job.Day)
	case kind == ledger.PostResult && g != nil:
		a.Draft = views.SharedResult(s, g)
	case kind == ledger.PostFirstWin && g != nil:
		a.Draft = views.FirstWin(s, g, job.Player)
	case kind == ledger.PostRecord && g != nil:
		a.Draft = views.GroupRecord(s, g, job.Player)
	case kind == ledger.PostAcceptance && m != nil && m.State == store.MatchPlaying:
		a.View = views.Acceptance(s, m)
		delivery.ReplacingMatchMessage(a, m)
	case kind == ledger.PostDuelResult && m != nil:
		a.View = views.DuelResult(s, m)
		delivery.ReplacingMatchMessage(a, m)
		delivery.RemovingResignQuestions(tx, a, m)
	case kind == ledger.CloseChallenge && m != nil && m.Message != "":
		a.Text, a.Replaces = views.ClosedChallenge(s, m), chat.MessageID(m.Message)
	default:
		return nil
	}
	return a
}

// reminder composes the only announcement that goes to a player and not to a chat.
func reminder(s views.Speaker) *delivery.Announcement {
	if !contest.NeedsReminder(s.Tx, s.Reader) {
		return nil
	}
	return &delivery.Announcement{Draft: chat.Draft{View: views.Reminder(s)}, ToUser: s.UserID(s.Reader.ID), Voice: s.Voice}
}

func dailyCard(p *views.Platform, tx *ledger.Tx, job ledger.Job) *delivery.Announcement {
	find := func(tx *ledger.Tx) (*store.Card, func()) {
		group := cmp.Or(tx.Chat(job.Place.Chat), &store.Chat{})
		return group.Card(job.Day), func() { tx.SaveChat(group) }
	}
	return delivery.Card(tx, job, find, func(in *store.Chat) (chat.View, words.Voice) {
		s := p.SpeakIn(tx, in)
		return views.Standings(s, job.Day), s.Voice
	})
}
