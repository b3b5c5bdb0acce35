package bot

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/render"
	"chat2048/store"
)

const (
	reviewedMistakes = 3
	reviewedPlayers  = 10
)

// mayStudy reports whether a game may be reviewed or replayed now, and tells the player if not.
func (t *turn) mayStudy(g *store.Game) bool {
	switch {
	case g.Kind == store.DailyGame && g.Day >= t.today():
		t.tell("study.daily")
	case g.Kind == store.DuelGame && !g.Closed:
		t.tell("study.duel")
	case g.Position.Moves == 0:
		t.tell("study.no_moves")
	default:
		return t.hasRoomIn(t.bot.studies)
	}
	return false
}

// A story is a whole game, read outside the turn, since a long one takes a while.
type story struct {
	game    *store.Game
	opening engine.Game
	moves   []store.Move
	// players holds the record for each of the game's credits, or nil.
	players []*store.Player
}

// storyOf reads a game up to the given move.
func (b *Bot) storyOf(ctx context.Context, id store.GameID, upTo int) (s story, err error) {
	err = b.view(ctx, func(l *ledger) {
		if s = (story{game: l.game(id)}); s.game == nil {
			l.check(errors.New("the game is gone"))
			return
		}
		moves, err := l.tx.History(s.game)
		l.check(err)
		s.moves = moves[:min(len(moves), upTo)]
		s.opening, err = engine.New(s.game.Position.Board.Size(), s.game.Rules, s.game.Seed)
		l.check(err)
		for _, c := range s.game.Credits {
			s.players = append(s.players, l.knownPlayer(c.Player))
		}
	})
	return s, err
}

// study has a game's story turned into a message on the pool.
func (t *turn) study(g *store.Game, tell func(context.Context, story) (chat.View, error)) {
	b, id, upTo := t.bot, g.ID, g.Position.Moves
	t.job = &job{pool: b.studies, player: t.player.ID, private: g.Post.Private, work: func(ctx context.Context) (chat.View, error) {
		s, err := b.storyOf(ctx, id, upTo)
		if err != nil {
			return chat.View{}, err
		}
		return tell(ctx, s)
	}}
}

func (t *turn) replay(g *store.Game) {
	if t.here.NoPictures != "" {
		t.tell("missing.pictures", words.Text("Permission", t.here.NoPictures))
		return
	}
	if !t.mayStudy(g) {
		return
	}
	renderer, theme, v := t.bot.renderer, t.look().theme, t.voice
	t.study(g, func(ctx context.Context, s story) (chat.View, error) {
		directions := make([]engine.Direction, len(s.moves))
		for i, m := range s.moves {
			directions[i] = m.Direction
		}
		film, err := renderer.Replay(ctx, theme, s.opening, directions)
		caption := v.Say("replay.caption", words.Number("Count", len(s.moves)), words.Number("Points", g.Position.Score))
		return chat.View{Text: caption, File: &chat.File{Kind: chat.Animation, Name: "replay.gif", Data: film, Description: caption}}, err
	})
}

// pressReview is for a button on a finished board. If an undo has reopened the game since, it must not mark it.
func (t *turn) pressReview(g *store.Game) {
	if hasEnded(g) || g.Assisted {
		t.review(g)
	} else {
		t.tell("question.lapsed")
	}
}

func (t *turn) review(g *store.Game) {
	if !t.mayStudy(g) {
		return
	}
	if !hasEnded(g) {
		if !t.mayAssist(g) {
			return
		}
		t.assist(g)
	}
	b, theme, v, withPicture := t.bot, t.look().theme, t.voice, t.here.NoPictures == ""
	t.study(g, func(ctx context.Context, s story) (chat.View, error) {
		turns := s.turns()
		verdicts, err := b.solver.Review(ctx, s.game.Rules, turns)
		if err != nil {
			return chat.View{}, err
		}
		mistakes := costliest(turns, verdicts)
		view := chat.View{Title: v.Say("review.title"), Text: strings.Join(append(s.accuracyLines(v, verdicts), mistakeLines(v, mistakes)...), "\n")}
		if withPicture {
			strength := make([]float64, len(verdicts))
			for i, verdict := range verdicts {
				strength[i] = verdict.Strength
			}
			view.File = &chat.File{Kind: chat.Picture, Name: "review.png", Description: v.Say("review.chart"), Data: b.renderer.Review(theme, strength, mistakes)}
		}
		return view, nil
	})
}

// turns returns the game as the solver may see it: boards and moves, and no seed.
func (s story) turns() []solver.Turn {
	turns, g := make([]solver.Turn, len(s.moves)), s.opening
	for i, m := range s.moves {
		turns[i] = solver.Turn{Board: g.Board, Played: m.Direction}
		g, _, _ = g.Play(m.Direction)
	}
	return turns
}

// accuracyLines gives the game's accuracy, and in a shared game that of those who moved most.
func (s story) accuracyLines(v words.Voice, verdicts []solver.Verdict) []string {
	type share struct {
		player *store.Player
		moves  int
		sum    float64
	}
	var whole share
	shares := make([]share, len(s.players))
	for i, verdict := range verdicts {
		mover := s.moves[i].Mover
		whole.moves, whole.sum = whole.moves+1, whole.sum+verdict.Accuracy
		shares[mover] = share{s.players[mover], shares[mover].moves + 1, shares[mover].sum + verdict.Accuracy}
	}
	line := func(key string, sh share) string {
		return v.Say(key, words.Text("Name", nameIn(v, sh.player)), words.Number("Count", sh.moves),
			words.Number("Percent", int(math.Round(sh.sum/float64(max(1, sh.moves))))))
	}
	lines := []string{line("review.accuracy", whole)}
	if isShared(s.game) {
		slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.moves, a.moves) })
		for _, sh := range shares[:min(len(shares), reviewedPlayers)] {
			if sh.moves > 0 {
				lines = append(lines, line("review.player", sh))
			}
		}
	}
	return lines
}

// costliest returns the moves that lost the most, in the order in which they were made.
func costliest(turns []solver.Turn, verdicts []solver.Verdict) []render.Mistake {
	var worst []int
	for i, verdict := range verdicts {
		if verdict.Loss > 0 && verdict.Best != turns[i].Played {
			worst = append(worst, i)
		}
	}
	slices.SortStableFunc(worst, func(a, b int) int { return cmp.Compare(verdicts[b].Loss, verdicts[a].Loss) })
	var mistakes []render.Mistake
	for _, i := range slices.Sorted(slices.Values(worst[:min(len(worst), reviewedMistakes)])) {
		mistakes = append(mistakes, render.Mistake{Move: i + 1, Board: turns[i].Board, Played: turns[i].Played, Better: verdicts[i].Best})
	}
	return mistakes
}

func mistakeLines(v words.Voice, mistakes []render.Mistake) []string {
	if len(mistakes) == 0 {
		return []string{v.Say("review.flawless")}
	}
	lines := []string{"", v.Say("review.costliest")}
	for _, m := range mistakes {
		lines = append(lines, v.Say("review.mistake", words.Number("Move", m.Move),
			words.Text("Played", chat.Arrow(m.Played)), words.Text("Better", chat.Arrow(m.Better))))
	}
	return lines
}
