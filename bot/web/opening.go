package web

import (
	"context"
	"slices"
	"sync"

	"chat2048/bot/internal/chat"
)

// welcomeData is the data of the welcome message's button. The page turns a press of it into the play command.
const welcomeData = "page:play"

// joinedID is the id of the event that adds the bot to the group. It is fixed, so the bot does not say hello again after a restart.
const joinedID = "joined"

// open runs when a tab connects, and asks the bot to show the player's current game. If they have none,
// a newcomer gets a new game in their private chat. Anyone else only gets a welcome message: they may have
// deleted their data, so nothing is stored until they act. In the group, the bot also says hello.
func (t *tab) open(newcomer bool) {
	if !t.room.claimOpening(t.player) {
		return
	}
	t.submit(chat.Event{Kind: chat.Returned}, &opening{interaction: t.interaction(), startGame: newcomer && t.chat.Private})
}

func playCommand() chat.Event { return chat.Event{Kind: chat.Typed, Command: "play", Addressed: true} }

// An opening is the interaction for the event that [tab.open] submits. The bot's first answer is either
// the player's board, or an acknowledgement, which means that they have no game.
type opening struct {
	interaction
	// startGame says to start a new game if the player has none.
	startGame bool
	answered  sync.Once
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
		if o.startGame && notice == "" && !t.room.showsBoard(t.player) {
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
			group.Locale = t.locale // The event has no user, so the hello takes its language from the chat.
			t.backlog.add(t.core.Submit(chat.Event{Kind: chat.Joined, ID: joinedID, Chat: group}))
		}
	})
	return o.interaction.Acknowledge(ctx, notice)
}

// An openingState says how far a player's opening of a room has got since the process started.
type openingState uint8

const (
	notOpened openingState = iota
	awaitingBoard
	opened
)

// claimOpening reports whether the caller should ask the bot for p's game. It reports true on p's first visit, because
// the boards in the room may be other players', and on a later visit if p can see no board. If several tabs connect
// together, as they do after a restart, only one of them gets true.
func (r *room) claimOpening(p player) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.openings[p] == awaitingBoard || r.openings[p] == opened && r.hasBoardFor(p) {
		return false
	}
	r.openings[p] = awaitingBoard
	return true
}

// openWith ends an opening by posting a board. If another player's opening has already
// posted the same board, that copy is removed.
func (r *room) openWith(board message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.openings[board.Answers] = opened
	r.messages = slices.DeleteFunc(r.messages, func(m message) bool {
		return m.Board && m.visibleTo(board.Answers) && len(m.Buttons) > 0 &&
			slices.EqualFunc(m.Buttons, board.Buttons, slices.Equal)
	})
	r.add(board)
}

// openEmpty ends an opening that found no game. It posts the welcome, unless another message supersedes it.
func (r *room) openEmpty(welcome message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := welcome.Answers
	r.openings[p] = opened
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

// hasBoardFor reports whether p can see a board, even the board of a finished game. The caller holds r.mu.
func (r *room) hasBoardFor(p player) bool {
	return slices.ContainsFunc(r.messages, func(m message) bool { return m.visibleTo(p) && m.Board })
}
