package chat

import (
	"errors"
	"fmt"
	"time"
)

// These errors say that a write has failed for good. An adapter wraps them together with the
// platform's own message. Any error that is not defined in this file counts as temporary, and the
// write is retried. No error ever holds a token.
var (
	// ErrGone says that the message was deleted, or can no longer be edited. A new one may be sent.
	ErrGone = errors.New("the message is gone")
	// ErrRefused says that the chat takes no writes: the bot is blocked, removed or without access.
	ErrRefused = errors.New("the chat refuses the bot")
	// ErrClosed says that this topic or thread takes no writes, though the rest of the chat may.
	ErrClosed = errors.New("the topic is closed")
	// ErrExpired says that an [Interaction] is too old for this call, or cannot reach the message.
	ErrExpired = errors.New("the interaction has expired")
	// ErrRejected says that the platform will never accept this request.
	ErrRejected = errors.New("the platform rejected the request")
)

// A FloodError asks for a pause before the next write.
type FloodError struct {
	RetryAfter time.Duration
	// Overall says that the pause is for every chat.
	Overall bool
}

func (e *FloodError) Error() string { return fmt.Sprintf("rate limited for %v", e.RetryAfter) }

// A NoPicturesError says that the write would have worked without its picture.
type NoPicturesError struct {
	// Permission is the platform's name for what the bot lacks.
	Permission string
}

func (e *NoPicturesError) Error() string { return "missing the permission " + e.Permission }

// A MovedError says that the chat has a new id, and that its messages did not move with it.
type MovedError struct {
	To string
}

func (e *MovedError) Error() string { return "the chat has moved to " + e.To }
