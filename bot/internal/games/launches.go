package games

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

const (
	// LaunchLife is how long a launch is kept, and so how long its sign-in link works.
	LaunchLife = 10 * time.Minute
	// maxLaunches limits the launches of one player. Adding another drops the oldest.
	maxLaunches = 20
	launchTopic = "app launches"
)

// A Launch is a press of Swipe: a player's request for a game in the app. A browser opens it through
// its sign-in link, and an Activity that is open already follows the newest launch.
//
// A player's launches are stored as JSON in one note, so that they are deleted together.
type Launch struct {
	// ID is a keyed hash of the link's secret, which is not stored.
	ID     string         `json:"id"`
	Player store.PlayerID `json:"player"`
	// Home is where the button was pressed. Place and Kind are the game's, which may be replaced meanwhile.
	Home    store.Place  `json:"home"`
	Place   store.Place  `json:"place"`
	Kind    store.Kind   `json:"kind"`
	Game    store.GameID `json:"game"`
	Expires time.Time    `json:"expires"`
	// UsedBy is a keyed hash of the holder that has used the link, if one has.
	UsedBy string `json:"used_by,omitempty"`
}

// AddLaunch stores a launch of a game, and returns the secret of its sign-in link.
func (s *Service) AddLaunch(tx *ledger.Tx, by ledger.Actor, g *store.Game) (secret string) {
	id, tag := by.Player.ID, launchTag(tx, by.Player.ID)
	secret = tag + "." + rand.Text()
	all := append(launches(tx, tag), Launch{
		ID: launchHash(tx, secret), Player: id, Home: by.Place(), Place: g.Place, Kind: g.Kind, Game: g.ID, Expires: tx.Now.Add(LaunchLife),
	})
	saveLaunches(tx, tag, all[max(0, len(all)-maxLaunches):])
	if s.store.Shared() {
		tx.Check(tx.DB.Tell(launchTopic, string(id)))
	}
	tx.OnCommit(func(*ledger.Records) {
		if see := s.onLaunch.Load(); see != nil {
			(*see)(id)
		}
	})
	return secret
}

// WatchLaunches calls see with the player of each launch in any process, until ctx ends. It calls
// missed if some launches may have been lost. Neither function may block.
func (s *Service) WatchLaunches(ctx context.Context, see func(store.PlayerID), missed func()) {
	s.onLaunch.Store(&see)
	s.store.Listen(ctx, launchTopic, func(id string) { see(store.PlayerID(id)) }, missed)
}

// UseLink spends a sign-in link, and returns its launch. It returns nil for a link that is used, expired or forged.
//
// holder is a random text that the page has chosen. The same holder may use the link again, since the
// answer to its first attempt may have been lost.
func UseLink(tx *ledger.Tx, secret, holder string) *Launch {
	tag, _, _ := strings.Cut(secret, ".")
	if len(tag) != len(launchTag(tx, "")) {
		return nil
	}
	all, id, usedBy := launches(tx, tag), launchHash(tx, secret), launchHash(tx, holder)
	i := slices.IndexFunc(all, func(l Launch) bool { return l.ID == id })
	if i < 0 || all[i].UsedBy != "" && (holder == "" || all[i].UsedBy != usedBy) {
		return nil
	}
	all[i].UsedBy = usedBy
	saveLaunches(tx, tag, all)
	return &all[i]
}

// NewestLaunch returns a player's newest launch, or the zero launch if they have none.
func NewestLaunch(tx *ledger.Tx, id store.PlayerID) Launch {
	if all := launches(tx, launchTag(tx, id)); len(all) > 0 {
		return all[len(all)-1]
	}
	return Launch{}
}

func deleteLaunches(tx *ledger.Tx, id store.PlayerID) { saveLaunches(tx, launchTag(tx, id), nil) }

// launchTag returns the key of a player's note of launches. Each of their links begins with it, and it
// does not reveal who they are.
func launchTag(tx *ledger.Tx, id store.PlayerID) string {
	return tx.Ledger.ShortMAC("launches", string(id))
}

func launchHash(tx *ledger.Tx, text string) string {
	sum := tx.Ledger.Derive("sign-in link", text)
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// launches returns the launches under a tag that have not expired, oldest first.
func launches(tx *ledger.Tx, tag string) (all []Launch) {
	note, err := tx.DB.Note("launches:" + tag)
	tx.CheckRead(err)
	if note != "" {
		tx.Check(json.Unmarshal([]byte(note), &all))
	}
	return slices.DeleteFunc(all, func(l Launch) bool { return !tx.Now.Before(l.Expires) })
}

func saveLaunches(tx *ledger.Tx, tag string, all []Launch) {
	var note []byte
	if len(all) > 0 {
		note, _ = json.Marshal(all) // it has no field that can fail
	}
	tx.Check(tx.DB.PutNote("launches:"+tag, string(note), tx.Now.Add(LaunchLife)))
}
