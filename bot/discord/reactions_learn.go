package discord

import (
	"errors"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

// noteChannel learns a server channel's mode from the permissions that came with an interaction.
func (r *reactions) noteChannel(channel, server string, granted permissions) {
	if granted == "" {
		return
	}
	state := channelState{server: server, mode: modeToggle}
	if granted.allow(discordgo.PermissionManageMessages) {
		state.mode = modeTakeBack
	}
	r.channels.Add(channel, state)
}

// forgetChannels drops the modes, which may have changed while another process had the gateway.
func (r *reactions) forgetChannels() { r.channels.Purge() }

// dropServer forgets a server's channels, and returns the ones that were known.
func (r *reactions) dropServer(id string) (dropped []string) {
	for _, channel := range r.channels.Keys() {
		if state, known := r.channels.Peek(channel); known && state.server == id {
			r.channels.Remove(channel)
			dropped = append(dropped, channel)
		}
	}
	return dropped
}

// findAuthor asks whose message was tapped, and reports whether it found out.
func (r *reactions) findAuthor(do requester, t tap) bool {
	channel := t.press.Chat.ID
	var m postedMessage
	answer, err := do(request{method: http.MethodGet, path: messagePath(channel, t.message), bucket: channel + " reads"})
	if err == nil {
		err = decodeAnswer(answer, &m)
	}
	if err != nil && !final(err) {
		r.log.Warn("dropped a reaction on Discord: its message could not be read", "channel", channel, "err", err)
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.noteAuthor(t.message, m.Author.ID) // A message that the bot may not read is no board of its own.
	return true
}

// takeBack removes a player's arrow, and reports whether the channel's mode is now known.
func (r *reactions) takeBack(do requester, t tap) bool {
	in := t.press.Chat
	err := chat.ErrRefused
	if r.modeOf(in) != modeToggle { // It may have changed while the chore waited.
		_, err = do(reactionRequest(http.MethodDelete, in.ID, t.message, t.emoji, t.user))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case err == nil:
		r.channels.Add(in.ID, channelState{server: in.Server, mode: modeTakeBack})
	case errors.Is(err, chat.ErrRefused):
		r.channels.Add(in.ID, channelState{server: in.Server, mode: modeToggle})
		r.spent.Remove(t.mark) // The arrow stays, for the player to remove.
	default:
		r.log.Info("could not take back a reaction on Discord", "channel", in.ID, "err", err)
		return false
	}
	return true
}
