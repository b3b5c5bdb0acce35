package main

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
)

func selfplayJSON(t *testing.T, args ...string) (report selfplayReport) {
	t.Helper()
	status, out, errOut := runOffline(t.Context(), "", append([]string{"selfplay", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(out), &report); status != exitOK || err != nil {
		t.Fatalf("status %d, output %q, errors %q: %v", status, out, errOut, err)
	}
	report.MoveTime = 0
	return report
}

func TestSelfplayDependsOnTheSeedAndNotTheWorkers(t *testing.T) {
	play := func(args ...string) selfplayReport {
		return selfplayJSON(t, append(args, "--size=3", "--budget=50", "--games=8")...)
	}
	one := play()
	if many := play("--workers=3"); !reflect.DeepEqual(one, many) {
		t.Errorf("one worker gave %+v, and three %+v", one, many)
	}
	if other := play("--seed=2"); other.MeanScore == one.MeanScore {
		t.Error("another seed gave the same score")
	}
	if one.Games != 8 || one.Stopped != 0 || one.TopTiles[0].Reached != 1 {
		t.Errorf("got %+v", one)
	}
}

func TestSelfplayCutsGamesShort(t *testing.T) {
	if r := selfplayJSON(t, "--size=6", "--player=greedy", "--games=1", "--max-moves=30"); r.Stopped != 1 || r.MeanMoves != 30 || r.Margin != nil {
		t.Errorf("got %+v", r)
	}
}

func TestSelfplayShowsProgressThenResults(t *testing.T) {
	_, out, errOut := runOffline(t.Context(), "", "selfplay", "--player=corner")
	if !strings.HasSuffix(errOut, "#] 10 of 10 games\n") {
		t.Errorf("the progress is %q", errOut)
	}
	for _, want := range []string{"Mean score", "(95% confidence)", "ms a move", "100.0%"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing from\n%s", want, out)
		}
	}
}

func TestSelfplayRefusesBadFlags(t *testing.T) {
	for flag, want := range map[string]string{
		"--games=0": "--games", "--workers=0": "--workers", "--max-moves=-1": "--max-moves",
		"--size=7": "size 7", "--player=lucky": "lucky", "--weights=missing.bin": "missing.bin",
	} {
		if status, out, errOut := runOffline(t.Context(), "", "selfplay", flag); status == exitOK || out != "" || !strings.Contains(errOut, want) {
			t.Errorf("%s: status %d, output %q, errors %q", flag, status, out, errOut)
		}
	}
}

func TestMeanWithMargin(t *testing.T) {
	// The standard error is 0.756, and t for 7 degrees of freedom is 2.365.
	if mean, margin := meanWithMargin([]float64{2, 4, 4, 4, 5, 5, 7, 9}); mean != 5 || math.Abs(*margin-1.788) > 0.01 {
		t.Errorf("got %v ± %v", mean, *margin)
	}
}
