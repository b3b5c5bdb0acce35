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
	v := &boardView{speaker: n.speaker(tx, a, voice), game: g, ended: games.HasEnded(g), live: true}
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
	if err != nil {
		return 0, excuseFor(v, err), false
	}
	return hint.Choices[0].Direction, coaching.Hint(v, hint), true
}

func (n narrator) Study(ctx context.Context, pass swipe.Pass, v words.Voice, g *store.Game) (swipe.Lesson, string) {
	var told story
	var report solver.Report
	err := n.studies.Do(ctx, pass.Player, func() error {
		err := n.games.View(ctx, func(tx *games.Tx) {
			told = n.speaker(tx, games.Actor{Chat: tx.Chat(pass.Place.Chat)}, v).story(g.ID, g.Position.Moves)
		})
		if err != nil || told.game.Revision != g.Revision { // an undo has opened the game again
			return cmp.Or(err, quota.ErrBusy)
		}
		if report, err = told.studied(ctx, n.solver); err != nil {
			return err
		}
		return n.games.Update(ctx, func(tx *games.Tx) { tx.KeepSkill(g.ID, len(told.moves), report.Skill) })
	})
	if err != nil {
		return swipe.Lesson{}, excuseFor(v, err)
	}
	summary := coaching.Ratings(v, report.Skill, report.Luck) + "\n" + coaching.Ending(v, report)
	lesson, game := swipe.Lesson{Mistakes: map[int]string{}, Summary: strings.TrimSpace(summary)}, told.opening
	for i, m := range told.moves {
		var step engine.Step
		game, step, _ = game.Play(m.Direction)
		lesson.Steps, lesson.Best = append(lesson.Steps, step), append(lesson.Best, report.Verdicts[i].Best)
	}
	for _, m := range report.Mistakes {
		lesson.Mistakes[m.Move-1] = coaching.Mistake(v, report, m)
	}
	return lesson, ""
}

func excuseFor(v words.Voice, err error) string {
	if errors.Is(err, quota.ErrBusy) {
		return v.Say("job.busy")
	}
	return v.Say("error.internal")
}
