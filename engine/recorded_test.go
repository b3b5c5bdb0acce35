//go:build recorded

package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"chat2048/engine"
)

// TestRecordedMoves holds the engine to moves recorded from the original game, one JSON object
// to a line, in the file that CHAT2048_MOVES names.
func TestRecordedMoves(t *testing.T) {
	data, err := os.ReadFile(os.Getenv("CHAT2048_MOVES"))
	if err != nil {
		t.Fatalf("CHAT2048_MOVES must name the recorded moves: %v", err)
	}
	directions := map[string]engine.Direction{"left": engine.Left, "right": engine.Right, "up": engine.Up, "down": engine.Down}
	checked := 0
	for line := range bytes.Lines(data) {
		checked++
		var want struct {
			Board, After engine.Board
			Dir          string
			Points       int64
			Travel       []int
			Moved, Stuck bool
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatalf("line %d: %v", checked, err)
		}
		s := want.Board.Slide(directions[want.Dir], engine.Classic)
		travelled := slices.EqualFunc(s.Travel[:want.Board.Cells()], want.Travel, func(got uint8, want int) bool { return int(got) == want })
		if s.After != want.After || s.Points != want.Points || s.Moved != want.Moved || !travelled || want.Board.Stuck(engine.Classic) != want.Stuck {
			t.Errorf("line %d: got %+v for %s", checked, s, line)
		}
	}
	if checked == 0 {
		t.Fatal("the file holds no move")
	}
	t.Logf("%d moves agree", checked)
}
