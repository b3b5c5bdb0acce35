package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"chat2048/engine"
	"chat2048/render"
)

// runOffline runs a command that needs no settings, and returns its status and output.
func runOffline(ctx context.Context, input string, args ...string) (status int, out, errOut string) {
	var stdout, stderr strings.Builder
	status = run(ctx, args, nil, &console{in: strings.NewReader(input), out: &stdout, err: &stderr})
	return status, stdout.String(), stderr.String()
}

func TestSolveAnswersEachBoard(t *testing.T) {
	const input = "2 4 8 16 0 0 0 0 0 0 0 0 0 0 0 0\n\n2,4,2, 4,2,4, 2,4,2\r\n2048 2048 2 4 8 16 8 16 32"
	for rules, want := range map[string]string{
		"classic": `^down 100%\nnone\n(left|right) 100%, (left|right) \d+%\n$`,
		"capped":  `^down 100%\nnone\nnone\n$`,
	} {
		status, out, errOut := runOffline(t.Context(), input, "solve", "--rules", rules)
		if status != exitOK || !regexp.MustCompile(want).MatchString(out) {
			t.Errorf("%s: status %d, output %q, errors %q", rules, status, out, errOut)
		}
	}
}

func TestSolveReadsBoardsAsTheyArePasted(t *testing.T) {
	board, err := engine.BoardOf(8, 4, 2, 0, 2, 0, 0, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	_, want, _ := runOffline(t.Context(), "8 4 2 0 2 0 0 0 0", "solve")
	for _, pasted := range []string{
		"[8,4,2,0,2,0,0,0,0]",
		"[[8, 4, 2], [0, 2, 0], [0, 0, 0]],",
		"{{8,4,2},{0,2,0},{0,0,0}};",
		`("8", "4", "2", null, "2", None, 0, 0, 0)`,
		"8 4 2 / . 2 . / - _ ·",
		"\ufeff8;4;2|0\t2\u00a00|0，0，0\r",
		"[[8 4 2]\n [0 2 0]\n [0 0 0]]",
		"[\n  [8, 4, 2],\n  [0, 2, 0],\n  [0, 0, 0]\n]",
		"[\n8,\n4,\n2,\n0,\n2,\n0,\n0,\n0,\n0\n]",
		"+---+---+---+\n| 8 | 4 | 2 |\n+---+---+---+\n| 0 | 2 | 0 |\n+---+---+---+\n| - | - | - |\n+---+---+---+",
		"```text\n" + render.Text(board) + "\n```",
		render.Emoji(board),
	} {
		if status, out, errOut := runOffline(t.Context(), pasted+"\n"+pasted, "solve"); status != exitOK || out != want+want || want == "" {
			t.Errorf("%q: status %d, output %q, errors %q", pasted, status, out, errOut)
		}
	}
}

func TestSolveReadsTheShortNumbersOfALargeBoard(t *testing.T) {
	tiles := make([]int64, engine.MaxCells)
	copy(tiles, []int64{1 << 20, 4096, 1024, 0, 2, 2, 0, 4096})
	want, err := engine.BoardOf(tiles...)
	if err != nil {
		t.Fatal(err)
	}
	var boards boardReader
	var got engine.Board
	for line := range strings.Lines(render.Emoji(want)) {
		got, _, err = boards.add(line)
	}
	if got != want {
		t.Errorf("read %v, %v from\n%s", got, err, render.Emoji(want))
	}
}

func TestSolveNamesABrokenGrid(t *testing.T) {
	for input, want := range map[string]string{
		"2 . . .\n. . .\n":                   "line 2: this row has 3 cells, and the one above has 4",
		"2 . . .\n. . . .\n":                 "line 2: the input ends in the middle of a board",
		"[" + strings.Repeat("2,\n", 50_000): "line 37: a board has 9, 16, 25 or 36 cells",
	} {
		if status, out, errOut := runOffline(t.Context(), input, "solve"); status != exitFailure || out != "" || !strings.Contains(errOut, want) {
			t.Errorf("%.20q: status %d, output %q, errors %q", input, status, out, errOut)
		}
	}
}

func TestSolveNamesABadLine(t *testing.T) {
	for line, want := range map[string]string{
		"2 4 8":                      "not 3",
		"2 0 0 0 0 0 0 0 3":          "3 is not a tile",
		"2 0 0 0 0 0 0 0 two":        `"two" is not a tile`,
		"[2,0,0,0,0,0,0,-4,0]":       "-4 is not a tile",
		"2,048 0 0 0 0 0 0 0 0":      "nothing between the digits",
		strings.Repeat("2 ", 50_000): "too long",
	} {
		status, out, errOut := runOffline(t.Context(), "2 4 8 0 0 0 0 0 0\n"+line+"\n", "solve")
		if status != exitFailure || out != "down 100%\n" || !strings.Contains(errOut, "line 2: ") || !strings.Contains(errOut, want) {
			t.Errorf("%.20s: status %d, output %q, errors %q", line, status, out, errOut)
		}
	}
}

func TestSolveAnswersAtOnceAndCanBeInterrupted(t *testing.T) {
	in, boards := io.Pipe()
	answers, out := io.Pipe()
	defer boards.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- new(solveCmd).Run(ctx, &console{in: in, out: out}) }()

	fmt.Fprintln(boards, "2 4 8 0 0 0 0 0 0")
	if answer, err := bufio.NewReader(answers).ReadString('\n'); answer != "down 100%\n" {
		t.Errorf("got %q, %v", answer, err)
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
