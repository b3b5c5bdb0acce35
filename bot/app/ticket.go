package app

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"time"

	"chat2048/bot/internal/games"
	"chat2048/bot/internal/swipe"
)

// A ticket lets a page connect again, to any process, without the platform's proof.
type ticket struct {
	swipe.Pass
	// Page names the counter of the page's inputs, which is kept for as long as the ticket lasts.
	Page    string
	Expires time.Time
	// Epoch is the player's [games.SignInEpoch] at the sign-in.
	Epoch uint64 `json:",omitempty"`
	// Follows says that the page switches to the game of each later press of Swipe. Launch is the id of the last launch
	// that the page has followed.
	Follows bool   `json:",omitempty"`
	Launch  string `json:",omitempty"`
}

func newTicket(pass swipe.Pass, now time.Time) ticket {
	return ticket{Pass: pass, Page: rand.Text(), Expires: now.Add(games.SignInLife).Truncate(time.Second)}
}

func (t ticket) counter() string { return "app:" + t.Page }

// counterExpires returns when the page's input counter may be deleted. The extra hour allows for a process whose clock is
// behind.
func (t ticket) counterExpires() time.Time { return t.Expires.Add(time.Hour) }

func (s *Server) sign(body []byte) []byte {
	secret := s.bot.Store.Secret()
	mac := hmac.New(sha256.New, secret[:])
	mac.Write([]byte("app ticket\x00"))
	mac.Write(body)
	return mac.Sum(nil)
}

func (s *Server) seal(t ticket) string {
	body, _ := json.Marshal(t) // it has no field that can fail
	return base64.RawURLEncoding.EncodeToString(append(s.sign(body), body...))
}

// unseal reports false for a ticket that is forged or has expired.
func (s *Server) unseal(sealed string) (t ticket, ok bool) {
	raw, err := base64.RawURLEncoding.DecodeString(sealed)
	if err != nil || len(raw) < sha256.Size {
		return t, false
	}
	mac, body := raw[:sha256.Size], raw[sha256.Size:]
	ok = hmac.Equal(mac, s.sign(body)) && json.Unmarshal(body, &t) == nil && s.bot.Games.Now().Before(t.Expires)
	t.Home = cmp.Or(t.Home, t.Place) // Tickets from the last release have no Home.
	return t, ok
}

// isSignedOut reports whether the ticket is from before the player's current sign-in epoch.
func (t ticket) isSignedOut(epoch uint64) bool { return epoch != 0 && epoch != t.Epoch }
