package backups

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

const day = 24 * time.Hour

// A rig counts its backups. Its fake clock starts on 1 January 2000.
type rig struct {
	Daily
	made    int
	failure error
}

func newRig(t *testing.T) *rig {
	r := new(rig)
	r.Daily = Daily{Dir: filepath.Join(t.TempDir(), "backups"), Days: 7, Log: slog.New(slog.DiscardHandler)}
	r.ExpireOthers = func(context.Context, time.Duration) ([]string, error) { return nil, nil }
	r.Backup = func(_ context.Context, file string) (int, error) {
		r.made++
		if r.failure != nil {
			return 0, r.failure
		}
		return 0, errors.Join(os.MkdirAll(r.Dir, 0o700), os.WriteFile(file, []byte("games"), 0o600))
	}
	return r
}

func (r *rig) runFor(t *testing.T, d time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	defer cancel()
	r.Run(ctx)
}

func (r *rig) plant(t *testing.T, name string) {
	file := filepath.Join(r.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func (r *rig) expect(t *testing.T, want ...string) {
	t.Helper()
	got, err := filepath.Glob(filepath.Join(r.Dir, "*"))
	for i := range got {
		got[i] = filepath.Base(got[i])
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the directory holds %v (%v), want %v", got, err, want)
	}
}

func TestKeepsTheNewestSevenAndOtherFiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.plant(t, "before-upgrade.db")
		r.runFor(t, 9*day+time.Hour)
		r.expect(t, "before-upgrade.db", "daily-2000-01-04.db", "daily-2000-01-05.db", "daily-2000-01-06.db",
			"daily-2000-01-07.db", "daily-2000-01-08.db", "daily-2000-01-09.db", "daily-2000-01-10.db")
		if file, made := r.Newest(); r.made != 10 || file == "" || made.IsZero() {
			t.Errorf("made %d backups in ten days, the newest at %v", r.made, made)
		}
	})
}

func TestRestartsNeitherRepeatNorSkipADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.plant(t, filepath.Join(".unfinished", "left-by-a-crash"))
		for range 2 * day / (5 * time.Minute) {
			r.runFor(t, 5*time.Minute)
		}
		r.expect(t, "daily-2000-01-01.db", "daily-2000-01-02.db")
		if r.made != 2 {
			t.Errorf("made %d backups in two days", r.made)
		}
	})
}

func TestFailureIsRetriedAndCostsNoBackupBeforeItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.Days, r.failure = 2, errors.New("the disk is full")
		r.plant(t, "daily-1999-12-30.db")
		r.plant(t, "daily-1999-12-31.db")
		r.runFor(t, 150*time.Minute)
		r.expect(t, "daily-1999-12-31.db")
		if r.made != 3 {
			t.Errorf("%d attempts in two and a half hours", r.made)
		}
		r.failure = nil
		r.runFor(t, time.Minute)
		r.expect(t, "daily-1999-12-31.db", "daily-2000-01-01.db")
	})
}

func TestBackupsExpireAfterTheyAreTurnedOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.runFor(t, day+time.Hour)
		r.Backup = nil
		r.runFor(t, 6*day)
		r.expect(t, "daily-2000-01-02.db")
		r.runFor(t, day)
		r.expect(t)
	})
}
