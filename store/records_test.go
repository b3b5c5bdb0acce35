package store

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"chat2048/engine"
)

// A filler gives every field of a record a value of its own.
type filler struct {
	n int
	// text ends every string.
	text string
	zone *time.Location
}

func filled[R any](f *filler) *R {
	record := new(R)
	f.fill(reflect.ValueOf(record).Elem())
	return record
}

func (f *filler) fill(v reflect.Value) {
	f.n++
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(noon.Add(time.Duration(f.n) * 1_001_001_001).In(f.zone)))
		return
	case *crowdSummary:
		return // It is the store's to fill.
	case engine.Board:
		v.Set(reflect.ValueOf(got(engine.BoardOf(2, 0, 4, 0, 8, 0, 16, 0, 2<<(f.n%30)))))
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString(fmt.Sprint(f.n, f.text))
	case v.CanInt():
		v.SetInt(-1<<(v.Type().Bits()-2) - int64(f.n%60))
	case v.CanUint():
		v.SetUint(1<<(v.Type().Bits()-2) + uint64(f.n%60))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			f.fill(v.Field(i))
		}
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i))
		}
	default:
		panic(fmt.Sprintf("a record holds a %v: teach this test, and mapStrings in internal/postgres, about it", v.Type()))
	}
}

// A fullSet is one record of each kind, with no field left empty.
type fullSet struct {
	Game   *Game
	Player *Player
	Chat   *Chat
	Seat   *Seat
	Member *Member
	Match  *Match
	Rank   *Rank
	Timer  *Timer
}

func newFullSet(text string, zone *time.Location) fullSet {
	f := &filler{text: text, zone: zone}
	set := fullSet{
		filled[Game](f), filled[Player](f), filled[Chat](f), filled[Seat](f),
		filled[Member](f), filled[Match](f), filled[Rank](f), filled[Timer](f),
	}
	set.Member.Username = strings.ToLower(set.Member.Username)
	// The moves must be real for the store to check as sound.
	played := newGame(1, ChatGame, ann, group)
	played.Credits = set.Game.Credits
	play(nil, played, 6)
	set.Game.Seed, set.Game.Position, set.Game.Previous, set.Game.Recent = played.Seed, played.Position, played.Previous, played.Recent
	return set
}

func (r fullSet) put(tx *Tx) {
	must(tx.PutGame(r.Game), tx.PutPlayer(r.Player), tx.PutChat(r.Chat), tx.PutSeat(r.Seat),
		tx.PutMember(r.Member), tx.PutMatch(r.Match), tx.PutRank(*r.Rank), tx.SetTimer(*r.Timer))
}

// awkward is text that a database may refuse or change.
const awkward = "é\x00\x01\xff\xc3 '\"\\u0000{,}\U0010FE41\uFFFD"

func testEveryField(t *testing.T, s *Store) {
	want := newFullSet(awkward, time.FixedZone("", 5*3600))
	check := func(tx *Tx) {
		read := fullSet{
			wholeGame(tx, want.Game.ID), got(tx.Player(want.Player.ID)), got(tx.Chat(want.Chat.ID)),
			got(tx.Seat(want.Seat.Place, want.Seat.Player)), got(tx.Member(want.Member.Chat, want.Member.Player)),
			got(tx.Match(want.Match.ID)), &got(tx.Ranks(want.Rank.Leaderboard, 0, 1))[0], &got(tx.DueTimers(want.Timer.Due, 1))[0],
		}
		equal(t, "records", read, want)
		equal(t, "time zone", read.Game.Started.Location() == time.UTC, true)
	}
	update(t, s, func(tx *Tx) {
		want.put(tx)
		check(tx)
	})
	view(t, s, check)
}
