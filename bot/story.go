package bot

import (
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// A story is a whole game, read outside the turn, since a long one takes a while.
type story struct {
	game    *store.Game
	opening engine.Game
	moves   []store.Move
	// names holds a name for each of the game's credits.
	names []string
}

// story reads a game up to the given move.
func (s speaker) story(id store.GameID, upTo int) story {
	g := s.tx.Game(id)
	if g == nil {
		s.tx.Fail(errors.New("the game is gone"))
		return story{}
	}
	moves := s.tx.History(g)
	opening, err := engine.New(g.Position.Board.Size(), g.Rules, g.Seed)
	s.tx.Fail(err)
	told := story{game: g, opening: opening, moves: moves[:min(len(moves), upTo)]}
	for _, c := range s.tx.Credits(g) {
		told.names = append(told.names, s.name(c.Player))
	}
	return told
}

// study is the answer that turns a game's story into a message, on the pool.
func (t *turn) study(g *store.Game, tell func(context.Context, story) (chat.View, error)) delivery.Job {
	s, id, upTo := t.speaker, g.ID, g.Position.Moves
	return delivery.Job{Pool: s.platform.studies, Player: t.actor.Player.ID, Private: g.Post.Private, Work: func(ctx context.Context) (chat.View, error) {
		var told story
		err := s.platform.games.View(ctx, func(tx *games.Tx) {
			s.tx = tx
			told = s.story(id, upTo)
		})
		if err != nil {
			return chat.View{}, err
		}
		return tell(ctx, told)
	}}
}

func (t *turn) replay(g *store.Game) delivery.Answer {
	if permission := t.actor.Chat.NoPictures; permission != "" {
		return t.tell("missing.pictures", words.Text("Permission", permission))
	}
	if r := t.tx.MayReplay(t.actor, g); r != nil {
		return t.refuse(r)
	}
	if !t.platform.studies.Open(t.actor.Player.ID) {
		return t.tell("job.busy")
	}
	renderer, theme, v, score := t.platform.renderer, t.look().theme, t.voice, g.Position.Score
	return t.study(g, func(ctx context.Context, s story) (chat.View, error) {
		directions := make([]engine.Direction, len(s.moves))
		for i, m := range s.moves {
			directions[i] = m.Direction
		}
		film, err := renderer.Replay(ctx, theme, s.opening, directions)
		caption := v.Say("replay.caption", words.Number("Count", len(s.moves)), words.Number("Points", score))
		return chat.View{Text: caption, File: &chat.File{Kind: chat.Animation, Name: "replay.gif", Data: film, Description: caption}}, err
	})
}
