package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTrainWritesWeightsThatPlay(t *testing.T) {
	for size, other := range map[string]string{"--size=3": "--size=4", "--size=4": "--size=3"} {
		file := filepath.Join(t.TempDir(), "weights.bin")
		status, _, errOut := runOffline(t.Context(), "", "train", file, size, "--games=3", "--checkpoint=2")
		if status != exitOK || !strings.HasPrefix(errOut, "2 of 3 games") || !strings.Contains(errOut, "\n3 of 3 games") {
			t.Fatalf("%s: status %d, progress %q", size, status, errOut)
		}
		novice, builtIn := selfplayJSON(t, size, "--budget=1", "--weights", file), selfplayJSON(t, size, "--budget=1")
		if novice.MeanScore <= 0 || novice.MeanScore >= builtIn.MeanScore {
			t.Errorf("%s: three games of training score %.0f, and the built-in weights %.0f", size, novice.MeanScore, builtIn.MeanScore)
		}
		status, _, errOut = runOffline(t.Context(), "", "selfplay", other, "--max-moves=1", "--weights", file)
		if status != exitOK || !strings.Contains(errOut, "do not use it") {
			t.Errorf("%s with the weights of %s: status %d, errors %q", other, size, status, errOut)
		}
	}
}

func TestTrainRefusesASizeWithNoNetwork(t *testing.T) {
	status, _, errOut := runOffline(t.Context(), "", "train", filepath.Join(t.TempDir(), "weights.bin"), "--size=5")
	if status != exitFailure || !strings.Contains(errOut, "only for 3 and 4") {
		t.Errorf("status %d, errors %q", status, errOut)
	}
}

func TestInterruptedTrainingKeepsWhatItLearned(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cut, whole := filepath.Join(t.TempDir(), "cut.bin"), filepath.Join(t.TempDir(), "whole.bin")
	if status, _, errOut := runOffline(ctx, "", "train", cut); status != exitFailure || !strings.Contains(errOut, "--games 1\n") {
		t.Errorf("status %d, errors %q", status, errOut)
	}
	runOffline(t.Context(), "", "train", whole, "--games=1")
	got, _ := os.ReadFile(cut)
	if want, err := os.ReadFile(whole); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the interrupted run left other weights than a run of one game: %v", err)
	}
}
