package bot

import (
	"context"
	"errors"

	"chat2048/bot/internal/button"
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

// readStory reads a game up to the given move, without its players' names.
func readStory(tx *games.Tx, id store.GameID, upTo int) story {
	g := tx.Game(id)
	if g == nil {
		tx.Fail(errors.New("the game is gone"))
		return story{game: &store.Game{}}
	}
	moves := tx.History(g)
	opening, err := engine.New(g.Position.Board.Size(), g.Rules, g.Seed)
	tx.Fail(err)
	return story{game: g, opening: opening, moves: moves[:min(len(moves), upTo)]}
}

func (s speaker) story(id store.GameID, upTo int) story {
	told := readStory(s.tx, id, upTo)
	for _, c := range s.tx.Credits(told.game) {
		told.names = append(told.names, s.name(c.Player))
	}
	return told
}

// study is the answer that turns a game's story into a message, on the pool.
func (t *turn) study(g *store.Game, tell func(context.Context, story) (chat.View, error)) delivery.Job {
	return t.studyUpTo(g, g.Position.Moves, tell)
}

func (t *turn) studyUpTo(g *store.Game, upTo int, tell func(context.Context, story) (chat.View, error)) delivery.Job {
	s, id := t.speaker, g.ID
	return delivery.Job{Pool: s.platform.studies, Player: t.actor.Player.ID, Private: games.IsSecretIn(g, t.in), Work: func(ctx context.Context) (chat.View, error) {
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

// onStudied makes a button of a look at a game, which its players may take in any chat.
func onStudied(act gameHandler) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		g, r := t.tx.GameToStudy(t.actor, store.GameID(d.ID))
		if r != nil {
			return t.refuse(r)
		}
		return act(t, g)
	}
}

// divert returns nil if a game may be studied here, and else the answer that leads to the private chat.
func (t *turn) divert(g *store.Game, link string) delivery.Answer {
	if r := t.tx.MayReplay(t.actor, g); r != nil {
		return t.refuse(r)
	}
	if games.IsSecretIn(g, t.in) && !t.canReplyPrivately() {
		return t.inPrivate(link, linkTo(g.ID))
	}
	return nil
}

func (t *turn) replay(g *store.Game) delivery.Answer {
	if elsewhere := t.divert(g, linkReplay); elsewhere != nil {
		return elsewhere
	}
	return t.replayUpTo(g, g.Position.Moves)
}

func (t *turn) replayUpTo(g *store.Game, moves int) delivery.Answer {
	if permission := t.actor.Chat.NoPictures; permission != "" {
		return t.tell("missing.pictures", words.Text("Permission", permission))
	}
	if !t.platform.studies.Open(t.actor.Player.ID) {
		return t.tell("job.busy")
	}
	renderer, theme, v := t.platform.renderer, t.look().theme, t.voice
	job := t.studyUpTo(g, moves, func(ctx context.Context, s story) (chat.View, error) {
		directions := make([]engine.Direction, len(s.moves))
		for i, m := range s.moves {
			directions[i] = m.Direction
		}
		end, err := s.opening.Replay(directions)
		if err != nil {
			return chat.View{}, err
		}
		film, err := renderer.Replay(ctx, theme, s.opening, directions)
		caption := v.Say("replay.caption", words.Number("Count", len(s.moves)), words.Number("Points", end.Score))
		return chat.View{Text: caption, File: &chat.File{Kind: chat.Animation, Name: "replay.gif", Data: film, Description: caption}}, err
	})
	job.Slot = t.commonSlot("replay " + linkTo(g.ID))
	return job
}
