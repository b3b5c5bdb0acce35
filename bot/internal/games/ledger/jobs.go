package ledger

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"chat2048/store"
)

// A JobKind says what a [Job] is to do, and so which of its fields matter. Its value is stored, and never changes.
type JobKind string

// The jobs that write a message in their Place.
const (
	// PostDuelResult, PostAcceptance and CloseChallenge have Match.
	PostDuelResult JobKind = "duel-ended"
	PostAcceptance JobKind = "challenge-accepted"
	CloseChallenge JobKind = "challenge-lapsed"
	// PostSummary and UpdateCard have Day. The place of UpdateCard is the group that has the card.
	PostSummary JobKind = "day-ended"
	UpdateCard  JobKind = "card-changed"
	// UpdateRaceCard has Match. PostChampion has the Monday of the week as Day.
	UpdateRaceCard JobKind = "race-changed"
	PostChampion   JobKind = "week-ended"
	// PostResult, PostFirstWin and PostRecord have Game. The last two also have Player, unless the game is shared.
	PostResult   JobKind = "result-shared"
	PostFirstWin JobKind = "first-win"
	PostRecord   JobKind = "record-set"
	PostGreeting JobKind = "bot-added"
	// SendReminder has Player, and goes to their private chat.
	SendReminder JobKind = "streak-ending"
)

// The other jobs.
const (
	// RateDaily computes the skill and luck of Game.
	RateDaily JobKind = "daily-finished"
	// CheckFairness compares the moves of Game with the coach's.
	CheckFairness JobKind = "game-ranked"
	// CheckMembers asks the platform whether Player is still in the group of Place. With no player, it asks about all who are due.
	CheckMembers JobKind = "check-members"
	// DeletePlayer deletes the data of Player.
	DeletePlayer JobKind = "player-left"
)

// A Job is work that must follow a commit. It is stored as a timer in that commit, and until
// [Tx.Complete] is called the timer passes it to the consumer again and again, in any process.
type Job struct {
	Kind   JobKind
	Place  store.Place
	Game   store.GameID
	Match  store.MatchID
	Day    store.Day
	Player store.PlayerID
}

const (
	// JobRetry is the time between two attempts at a job.
	JobRetry = 5 * time.Second
	// slowRetry replaces JobRetry for jobs that wait in a long queue, because each attempt rewrites the job's timer.
	slowRetry = 10 * time.Minute
	// JobLife is how long a job is retried before it is dropped. Time during which the program was stopped
	// does not count.
	JobLife = 24 * time.Hour
)

// IsSlow reports whether a job is retried only every few minutes. A process that starts should run
// such jobs without waiting for their timers.
func (j Job) IsSlow() bool {
	return j.Kind == RateDaily || j.Kind == CheckFairness || j.Kind == CheckMembers
}

// Key encodes a job as the subject of its timer, and so identifies it. jobOf is its inverse.
func (j Job) Key() string {
	return fmt.Sprintf("%s %d %d %d %s %s", j.Kind, j.Game, j.Match, j.Day, j.Player, j.Place.Chat)
}

func jobOf(t store.Timer) Job {
	var fields [5]string
	copy(fields[:], strings.Split(t.Subject, " "))
	day, _ := strconv.Atoi(fields[3])
	return Job{
		Kind: JobKind(fields[0]), Game: ParseID[store.GameID](fields[1]), Match: ParseID[store.MatchID](fields[2]),
		Day: store.Day(day), Player: store.PlayerID(fields[4]), Place: t.Place,
	}
}

// Enqueue stores a job. Enqueuing a job that is already pending does not duplicate it.
func (tx *Tx) Enqueue(j Job) { tx.enqueueSince(j, tx.Now) }

func (tx *Tx) enqueueSince(j Job, since time.Time) {
	retry := JobRetry
	if j.IsSlow() {
		retry = slowRetry
	}
	tx.SetTimer(store.Timer{Kind: store.JobTimer, Subject: j.Key(), Place: j.Place, Due: tx.Now.Add(retry), Since: since})
	if !slices.Contains(tx.jobs, j) {
		tx.jobs = append(tx.jobs, j)
	}
}

// JobTimer is the rule of [store.JobTimer].
func JobTimer() TimerRule {
	return TimerRule{Fire: retryJob, Latest: Within(slowRetry), Repair: func(tx *Tx, t store.Timer) { tx.Enqueue(jobOf(t)) }}
}

// retryJob enqueues a job again, or drops it if it is too old. The age is measured at the timer's due
// time, so a job does not age while the program is stopped.
func retryJob(tx *Tx, t store.Timer) {
	j, age := jobOf(t), t.Due.Sub(t.Since)
	if j.Kind == DeletePlayer || age < JobLife {
		tx.enqueueSince(j, tx.Now.Add(-age))
		return
	}
	tx.OnCommit(func(*Records) { tx.Ledger.options.Log.Warn("gave up on a job", "kind", j.Kind, "chat", j.Place.Chat) })
}

// IsPending reports whether a job has yet to be completed.
func (tx *Tx) IsPending(j Job) bool {
	t, err := tx.DB.Timer(store.JobTimer, j.Key())
	tx.CheckRead(err)
	return t != nil
}

// PendingJobs lists every job that has yet to be completed.
func (tx *Tx) PendingJobs() (jobs []Job) {
	timers, err := tx.DB.Timers(store.JobTimer, "", math.MaxInt32)
	tx.CheckRead(err)
	for _, t := range timers {
		jobs = append(jobs, jobOf(t))
	}
	return jobs
}

// Complete drops a job that is done, or can never be done.
func (tx *Tx) Complete(j Job) { tx.CancelTimer(store.JobTimer, j.Key()) }
