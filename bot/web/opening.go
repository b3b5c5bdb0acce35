package web

import (
	"context"
	"slices"
	"sync"

	"chat2048/bot/internal/chat"
)

// welcomeData is the data of the welcome's button, whose press the page answers itself.
const welcomeData = "page:play"

// joinedID is the id of the one event that adds the bot to the group, so that a restart is no second one.
const joinedID = "joined"

// open asks for the game that the player had in hand, if they may be missing it. If there is none,
// the bot joins the group, or deals a newcomer a game in their private chat. Anyone else may have
// deleted their data, and is only welcomed, so that nothing is stored until they act.
func (t *tab) open(newcomer bool) {
	if !t.room.claimOpening(t.player) {
		return
	}
	t.submit(chat.Event{Kind: chat.Returned}, &opening{interaction: t.interaction(), deal: newcomer && t.chat.Private})
}

func playCommand() chat.Event { return chat.Event{Kind: chat.Typed, Command: "play", Addressed: true} }

// An opening is the interaction of an event that the page made for a player who has just
// arrived. Its first answer is either their board, or an acknowledgement that there is none.
type opening struct {
	interaction
	// deal says to start a game if there is none.
	deal     bool
	answered sync.Once
}

func (o *opening) Send(_ context.Context, v chat.View) (chat.MessageID, error) {
	m := o.message(v)
	o.answered.Do(func() { m.Board = true })
	if m.Board {
		o.tab.room.openWith(m)
	} else {
		o.tab.room.post(m)
	}
	return m.ID, nil
}

func (o *opening) Acknowledge(ctx context.Context, notice string) error {
	o.answered.Do(func() {
		t := o.tab
		if o.deal && notice == "" && !t.room.showsBoard(t.player) {
			t.submit(playCommand(), &opening{interaction: o.interaction})
			return
		}
		w := t.words()
		welcome := o.message(chat.View{Text: w.Welcome, Private: true, Buttons: [][]chat.Button{{
			{Label: w.Play, Data: welcomeData, Style: chat.Primary},
		}}})
		welcome.Welcome = true
		t.room.openEmpty(welcome)
		if !t.chat.Private {
			group := t.chat
			group.Locale = t.locale // for the hello, which has no user
			t.backlog.add(t.core.Submit(chat.Event{Kind: chat.Joined, ID: joinedID, Chat: group}))
		}
	})
	return o.interaction.Acknowledge(ctx, notice)
}

// An arrival says how far a player has come in a room since the process started.
type arrival uint8

const (
	absent arrival = iota
	awaitingBoard
	arrived
)

// claimOpening says whether the caller should ask the bot for p's game: on p's first visit, as
// the boards that are there may be others', and later if p can see none. Of several tabs that
// arrive together, as they do after a restart, only one is told to ask.
func (r *room) claimOpening(p player) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.arrivals[p] == awaitingBoard || r.arrivals[p] == arrived && r.hasBoardFor(p) {
		return false
	}
	r.arrivals[p] = awaitingBoard
	return true
}

// openWith ends an opening with a board. If another player's arrival has
// brought the same board back already, this one takes over from it.
func (r *room) openWith(board message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.arrivals[board.Answers] = arrived
	r.messages = slices.DeleteFunc(r.messages, func(m message) bool {
		return m.Board && m.visibleTo(board.Answers) && len(m.Buttons) > 0 &&
			slices.EqualFunc(m.Buttons, board.Buttons, slices.Equal)
	})
	r.add(board)
}

// openEmpty ends an opening that brought no board. The welcome is posted unless something better is there.
func (r *room) openEmpty(welcome message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := welcome.Answers
	r.arrivals[p] = arrived
	if !slices.ContainsFunc(r.messages, func(m message) bool { return m.supersedes(welcome) }) {
		r.messages = slices.DeleteFunc(r.messages, func(m message) bool { return m.Welcome && m.Answers == p })
		r.add(welcome)
	}
}

func (r *room) showsBoard(p player) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.hasBoardFor(p)
}

// hasBoardFor says whether p can see a board, of a finished game too. The caller holds r.mu.
func (r *room) hasBoardFor(p player) bool {
	return slices.ContainsFunc(r.messages, func(m message) bool { return m.visibleTo(p) && m.Board })
}
