package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/store"
)

const (
	// namedGuests is how many of the players in a room are shown by name.
	namedGuests = 4
	// rollCall is how often a process tells the others who is in its rooms. A process that misses two roll calls counts
	// as gone.
	rollCall   = 20 * time.Second
	roomsTopic = "app rooms"
)

// A guest is a player who has a chat's game open.
type guest struct {
	ID   store.PlayerID
	Name string
}

// A roll lists the players in a room who are connected to one process.
type roll struct {
	Process string
	Place   store.Place
	Named   []guest
	More    int
	// Asking is set by a process that has yet to hear the others' rolls.
	Asking bool

	heard time.Time
}

// rooms tracks presence: who has each chat's game open. It has a room for each such game in this process, and stores
// nothing.
type rooms struct {
	store   *store.Store
	log     *slog.Logger
	process string

	mu      sync.Mutex
	byPlace map[store.Place]*room
	// untold holds the rooms whose roll must still be sent to the other processes. The value is true if those processes
	// should send their rolls in reply.
	untold map[store.Place]bool
	owing  chan struct{}
}

type room struct {
	seats     []*seat
	elsewhere map[string]roll // by process
	// company.Names is replaced and never changed in place, so sessions can share the slice.
	company company
}

// A seat is one session in a room.
type seat struct {
	guest
	place   store.Place
	changed chan<- struct{}
}

func newRooms(s *store.Store, log *slog.Logger) *rooms {
	return &rooms{
		store: s, log: log, process: rand.Text(),
		byPlace: map[store.Place]*room{}, untold: map[store.Place]bool{}, owing: make(chan struct{}, 1),
	}
}

// join adds a session to a place's room. Until [rooms.leave], it signals the channel changed whenever the list of players
// changes.
func (rs *rooms) join(place store.Place, who guest, changed chan<- struct{}) *seat {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r, known := rs.byPlace[place]
	if !known {
		r = &room{elsewhere: map[string]roll{}}
		rs.byPlace[place] = r
	}
	mine := &seat{who, place, changed}
	r.seats = append(r.seats, mine)
	r.recount()
	nudge(changed)
	rs.owe(place, !known)
	return mine
}

func (rs *rooms) leave(mine *seat) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r := rs.byPlace[mine.place]
	r.seats = slices.DeleteFunc(r.seats, func(s *seat) bool { return s == mine })
	if len(r.seats) == 0 {
		delete(rs.byPlace, mine.place)
	}
	r.recount()
	rs.owe(mine.place, false)
}

// companyIn returns who is in a room. The caller must have joined that room.
func (rs *rooms) companyIn(place store.Place) company {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.byPlace[place].company
}

// roll lists each player of this process once, in the order in which they came.
func (r *room) roll() (own roll) {
	seen := map[store.PlayerID]bool{}
	for _, s := range r.seats {
		if !seen[s.ID] && len(own.Named) < namedGuests {
			own.Named = append(own.Named, s.guest)
		}
		seen[s.ID] = true
	}
	own.More = len(seen) - len(own.Named)
	return own
}

func (r *room) recount() {
	all := r.roll()
	for _, process := range slices.Sorted(maps.Keys(r.elsewhere)) {
		all.More += r.elsewhere[process].More
		for _, g := range r.elsewhere[process].Named {
			switch {
			case slices.ContainsFunc(all.Named, func(named guest) bool { return named.ID == g.ID }):
			case len(all.Named) < namedGuests:
				all.Named = append(all.Named, g)
			default:
				all.More++
			}
		}
	}
	next := company{More: all.More}
	for _, g := range all.Named {
		next.Names = append(next.Names, g.Name)
	}
	if next.More != r.company.More || !slices.Equal(next.Names, r.company.Names) {
		r.company = next
		for _, s := range r.seats {
			nudge(s.changed)
		}
	}
}

// owe queues a room's roll to be sent to the other processes, if the store is shared. The caller holds rs.mu.
func (rs *rooms) owe(place store.Place, asking bool) {
	if rs.store.Shared() {
		rs.untold[place] = asking || rs.untold[place]
		nudge(rs.owing)
	}
}

// run exchanges rolls with the other processes until ctx ends.
func (rs *rooms) run(ctx context.Context) {
	var listener sync.WaitGroup
	defer listener.Wait()
	listener.Go(func() { rs.store.Listen(ctx, roomsTopic, rs.hear, func() { rs.callRoll(true) }) })
	ticker := time.NewTicker(rollCall)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			rs.callRoll(false)
		case <-rs.owing:
			rs.tell(ctx)
			_ = backoff.Sleep(ctx, presenceGap) // Changes during the pause are sent together.
		}
	}
}

func (rs *rooms) callRoll(asking bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for place, r := range rs.byPlace {
		maps.DeleteFunc(r.elsewhere, func(_ string, other roll) bool { return time.Since(other.heard) > 2*rollCall })
		r.recount()
		rs.owe(place, asking)
	}
}

func (rs *rooms) tell(ctx context.Context) {
	var rolls []roll
	rs.mu.Lock()
	for place, asking := range rs.untold {
		own := cmp.Or(rs.byPlace[place], &room{}).roll()
		own.Process, own.Place, own.Asking = rs.process, place, asking
		rolls = append(rolls, own)
	}
	clear(rs.untold)
	rs.mu.Unlock()
	for _, own := range rolls {
		news, _ := json.Marshal(own) // it has no field that can fail
		if err := rs.store.Tell(ctx, roomsTopic, string(news)); err != nil {
			rs.log.Debug("could not tell the other processes who is in the app", "error", err)
			return // the next roll call makes up for it
		}
	}
}

func (rs *rooms) hear(news string) {
	other := roll{heard: time.Now()}
	if json.Unmarshal([]byte(news), &other) != nil {
		return
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if r := rs.byPlace[other.Place]; r != nil {
		r.elsewhere[other.Process] = other
		r.recount()
		if other.Asking {
			rs.owe(other.Place, false)
		}
	}
}
