package store

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"chat2048/engine"
)

// segmentMoves is how many moves a game's record holds before they go to the move log.
const segmentMoves = 64

func segmentKey(id GameID, lastMove int) key { return key{int64(id), int64(lastMove)} }

// Play makes a move in g, or returns false if it is blocked. It updates g.Position, g.Previous and
// g.Recent, and the caller must then save g. In a new game, Recent.Start must equal Position.
func (tx *Tx) Play(g *Game, m Move) (engine.Step, bool, error) {
	if m.Direction >= engine.Directions || m.Mover < 0 || m.Mover > math.MaxUint16 {
		return engine.Step{}, false, fmt.Errorf("direction %d by mover %d is no move", m.Direction, m.Mover)
	}
	next, step, moved := g.At(g.Position).Play(m.Direction)
	if !moved {
		return engine.Step{}, false, nil
	}
	if len(g.Recent.Directions) >= segmentMoves {
		if err := segments.put(tx, segmentKey(g.ID, g.Position.Moves), &g.Recent); err != nil {
			return engine.Step{}, false, err
		}
		g.Recent = Segment{Start: g.Position}
	}
	g.Recent = g.Recent.with(m)
	g.Previous, g.Position = g.Position, PositionOf(next)
	return step, true, nil
}

// Undo takes back g's newest move, or returns false if none was made. The caller then saves g.
// It replays one segment at most, however long the game is.
func (tx *Tx) Undo(g *Game) (bool, error) {
	if len(g.Recent.Directions) == 0 {
		return false, nil
	}
	recent := g.Recent.withoutLast()
	position := recent.Start
	if len(recent.Directions) == 0 && position.Moves > 0 {
		// The segment's row stays in the log. Nothing reads it, and it is replaced when the segment is full again.
		sealed, err := segments.get(tx, segmentKey(g.ID, position.Moves))
		if err != nil {
			return false, err
		}
		if sealed == nil {
			return false, g.damaged(fmt.Sprintf("the moves up to %d are missing", position.Moves))
		}
		recent = *sealed
	}
	var previous Position
	if len(recent.Directions) > 0 {
		var err error
		previous, position, err = g.replay(recent)
		if err != nil {
			return false, err
		}
	}
	if g.crowd().Voted {
		if err := sharers.delete(tx, sharersKey(g)); err != nil {
			return false, err
		}
	}
	g.FirstUndo = cmp.Or(g.FirstUndo, g.Position.Moves)
	if last, _ := g.LastMove(); g.Position.Moves == g.FirstUndo-len(g.Undone) {
		g.Undone = append(slices.Clip(g.Undone), last.Direction)
	}
	g.Recent, g.Previous, g.Position = recent, previous, position
	return true, nil
}

// History returns every move of a game, from its start.
func (tx *Tx) History(g *Game) ([]Move, error) {
	log, err := tx.moveLog(g)
	if err != nil {
		return nil, err
	}
	var moves []Move
	for _, s := range log {
		for i := range s.Directions {
			moves = append(moves, s.move(i))
		}
	}
	return moves, nil
}

// OriginalHistory returns a game's moves as they were before its first undo. A move that has been taken back names no mover.
func (tx *Tx) OriginalHistory(g *Game) ([]Move, error) {
	moves, err := tx.History(g)
	if err != nil || g.FirstUndo == 0 {
		return moves, err
	}
	moves = moves[:min(len(moves), g.FirstUndo-len(g.Undone))]
	for _, d := range slices.Backward(g.Undone) {
		moves = append(moves, Move{Direction: d})
	}
	return moves, nil
}

// moveLog returns all of a game's segments, g.Recent last.
func (tx *Tx) moveLog(g *Game) ([]Segment, error) {
	var log []Segment
	if sealed := g.Recent.Start.Moves; sealed > 0 {
		q := segments.where("", int64(g.ID))
		q.Before = key{int64(sealed) + 1}
		var err error
		log, err = segments.list(tx, q)
		if err != nil {
			return nil, err
		}
	}
	log = append(log, g.Recent)
	made := 0
	for _, s := range log {
		if s.Start.Moves != made {
			return nil, g.damaged(fmt.Sprintf("the moves after %d are missing", made))
		}
		made += len(s.Directions)
	}
	return log, nil
}

// verify replays a game, and fails unless its moves lead to its position.
func (tx *Tx) verify(g *Game) error {
	log, err := tx.moveLog(g)
	if err != nil {
		return err
	}
	at := log[0].Start
	for _, s := range log {
		if s.Start != at {
			return g.damaged(fmt.Sprintf("the replay differs at move %d", at.Moves))
		}
		_, at, err = g.replay(s)
		if err != nil {
			return err
		}
	}
	if at != g.Position {
		return g.damaged("its moves do not lead to its position")
	}
	return nil
}

// replay returns the positions before and after a segment's last move.
func (g *Game) replay(s Segment) (previous, end Position, err error) {
	last := max(len(s.Directions)-1, 0)
	before, err := g.At(s.Start).Replay(s.Directions[:last])
	if err != nil {
		return Position{}, Position{}, g.damaged(err)
	}
	after, err := before.Replay(s.Directions[last:])
	if err != nil {
		return Position{}, Position{}, g.damaged(err)
	}
	return PositionOf(before), PositionOf(after), nil
}

func (g *Game) damaged(cause any) error { return games.Damaged(idKey(g.ID), cause) }

// with returns the segment with one more move. Like withoutLast, it does not change the slices that s
// shares with its copies.
func (s Segment) with(m Move) Segment {
	if m.Mover != 0 {
		movers := make([]uint16, len(s.Directions)+1)
		copy(movers, s.Movers)
		movers[len(s.Directions)] = uint16(m.Mover)
		s.Movers = movers
	}
	s.Directions = append(slices.Clip(s.Directions), m.Direction)
	return s
}

func (s Segment) withoutLast() Segment {
	n := len(s.Directions) - 1
	movers := min(n, len(s.Movers))
	for movers > 0 && s.Movers[movers-1] == 0 {
		movers--
	}
	return Segment{
		Start:      s.Start,
		Directions: append([]engine.Direction(nil), s.Directions[:n]...),
		Movers:     append([]uint16(nil), s.Movers[:movers]...),
	}
}
