package app

import (
	"time"

	"chat2048/bot/internal/games"
	"chat2048/bot/internal/swipe"
)

// The socket's messages.
type (
	Hello   = hello
	Input   = input
	Action  = action
	Message = message
	State   = state
	Screen  = screen
	Link    = link
	Race    = race
)

func NewInput(n uint64, a Action) Input { return input{N: n, action: a} }

func (s *Server) LimitSockets(all int) { s.limits.sockets = all }

func (s *Server) OpenSockets() int { return s.sockets.count() }

const TicketLife time.Duration = games.SignInLife

func (s *Server) TicketFor(pass swipe.Pass) string { return s.seal(newTicket(pass, time.Now())) }
