package discord

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

const (
	maxInteraction = 256 << 10
	// maxClockSkew is how far a signed timestamp may be from now. The core remembers an event's
	// id for longer than this, so replaying a recorded request cannot make a second move.
	maxClockSkew = 5 * time.Minute
	// confirmWithin is when the endpoint stops waiting for a slow commit. Discord never delivers an
	// interaction again, and shows it as failed if the endpoint is silent for three seconds.
	confirmWithin = deferAfter + 500*time.Millisecond
)

// ServeHTTP is the interactions endpoint. It confirms an interaction with 202 once the bot has
// committed it, or has asked for more time. The answer that the player sees goes through the callback
// route, which can carry a picture. A request that Discord has not signed in the last five minutes gets 401.
func (a *Adapter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxInteraction)
	if status := a.verifyAndReceive(r); status != http.StatusOK {
		w.WriteHeader(status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"type":1}`) // Only a ping gets 200.
}

// verifyAndReceive checks the request's signature, handles the interaction, and returns the HTTP status.
func (a *Adapter) verifyAndReceive(r *http.Request) (status int) {
	if a.publicKey == nil {
		return http.StatusNotFound
	}
	// discordgo checks the signature, but neither the timestamp's age nor the body's length.
	if r.Method != http.MethodPost || !isRecent(r.Header.Get("X-Signature-Timestamp")) || !discordgo.VerifyInteraction(r, a.publicKey) {
		return http.StatusUnauthorized
	}
	s := a.session.Load()
	if s == nil {
		return http.StatusServiceUnavailable
	}
	if !s.workers.Shield(func() { status = a.receive(s.core, r) }) {
		return http.StatusInternalServerError
	}
	return status
}

func (a *Adapter) receive(core chat.Core, r *http.Request) (status int) {
	var in incoming
	var done <-chan error
	data, err := io.ReadAll(r.Body)
	switch {
	case errors.Join(err, json.Unmarshal(data, &in)) != nil:
		err = errMalformed
	case in.Type == discordgo.InteractionPing:
		return http.StatusOK
	default:
		done, err = a.submit(core, &in)
	}
	if err != nil {
		if a.reject(core, &in, err) {
			return http.StatusAccepted
		}
		return http.StatusBadRequest
	}

	select {
	case err := <-done:
		if err == nil {
			return http.StatusAccepted
		}
	case <-time.After(confirmWithin):
		// The adapter has asked Discord for more time, and the core will answer the player whatever happens.
		return http.StatusAccepted
	case <-r.Context().Done():
	}
	return http.StatusServiceUnavailable
}

func isRecent(timestamp string) bool {
	signed, err := strconv.ParseInt(timestamp, 10, 64)
	return err == nil && time.Since(time.Unix(signed, 0)).Abs() <= maxClockSkew
}
