package bot

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"chat2048/bot/internal/coaching"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/quota"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// narrator is the [swipe.Narrator]. The app is one player's, so even a chat's game is in their language and theme.
type narrator struct {
	platforms *platforms
	*tools
}

func (n narrator) speaker(tx *games.Tx, a games.Actor, v words.Voice) speaker {
	return speaker{n.platforms.of(a.Chat.ID), tx, v, a.Chat}
}

func (n narrator) LookOf(tx *games.Tx, a games.Actor) (swipe.Look, bool) {
	p := n.platforms.of(a.Chat.ID)
	if p == nil {
		return swipe.Look{}, false
	}
	return swipe.Look{Voice: p.speakTo(tx, a.Player, a.Chat).voice, Theme: cmp.Or(a.Player.Preferences.Theme, tx.Settings(a.Chat).Theme)}, true
}

func (n narrator) Name(tx *games.Tx, a games.Actor, v words.Voice, player store.PlayerID) string {
	return n.speaker(tx, a, v).name(player)
}

func (n narrator) Explain(tx *games.Tx, a games.Actor, v words.Voice, r *games.Refusal) string {
	return n.speaker(tx, a, v).refusal(r)
}

func (n narrator) Describe(tx *games.Tx, a games.Actor, voice words.Voice, g *store.Game) swipe.Caption {
	v := &boardView{speaker: n.speaker(tx, a, voice), game: g, ended: games.HasEnded(g)}
	// The card says for itself that the game is over.
	c := swipe.Caption{Title: v.title(), Status: v.status(), Lines: faceOf(g.Kind).lines(v)}
	if !v.ended {
		return c
	}
	c.Status += " · " + v.say("board.over")
	board := g.Position.Board
	boast := []string{v.say("app.boast", words.Number("Score", g.Position.Score), tileOf(board.Top()), words.Text("Size", square(board.Size())))}
	if !games.TermsOf(g.Kind).Ranked {
		boast = append([]string{c.Title}, boast...)
	}
	c.Boast = strings.Join(append(boast, ladder(board.Top())), "\n")
	return c
}

func (n narrator) CanAdvise(player store.PlayerID) bool { return n.hints.Open(player) }

func (n narrator) Advise(ctx context.Context, player store.PlayerID, v words.Voice, g *store.Game) (engine.Direction, string, bool) {
	var hint solver.Hint
	err := n.hints.Do(ctx, player, func() (err error) {
		hint, err = n.solver.Hint(ctx, g.Position.Board, g.Rules)
		return err
	})
	switch {
	case errors.Is(err, quota.ErrBusy):
		return 0, v.Say("job.busy"), false
	case err != nil:
		return 0, v.Say("error.internal"), false
	}
	return hint.Choices[0].Direction, coaching.Hint(v, hint), true
}
