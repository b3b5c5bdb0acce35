package discord_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot"
	"chat2048/bot/discord"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	fake "chat2048/internal/discordtest"
)

const group = conversation.Group

// withBot runs a test with the real bot and a store.
func withBot(t *testing.T, options discord.Options, test func(*testing.T, *driver, *conversation.World)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		d := newDriver(t, options)
		test(t, d, conversation.New(t, d, func(o *bot.Options) { o.Log, o.Pacing = d.log, true }))
	})
}

func (d *driver) last() *fake.Interaction { return d.asked[len(d.asked)-1] }

func TestWholeGameOverHTTP(t *testing.T) {
	withBot(t, discord.Options{Webhook: true}, func(t *testing.T, d *driver, w *conversation.World) {
		w.Type(w.Ann, group, "play", "size:3")
		equal(t, "a repeated command", d.Deliver(d.last()), http.StatusAccepted)
		b := w.Play(w.Ann, w.Board(w.Ann, "", group), 3)

		w.Stop()
		w.Push(w.Ann, b)
		refused := d.last()
		d.asked = d.asked[:len(d.asked)-1]
		equal(t, "a press while the bot is away", refused.Status, http.StatusServiceUnavailable)
		w.Start()
		for name, r := range badlySigned(d.Server, refused.Body) {
			equal(t, name, d.Post(r).Status, http.StatusUnauthorized)
		}

		for _, more := b.Legal(); more; _, more = b.Legal() {
			equal(t, "a repeated press", d.Deliver(d.last()), http.StatusAccepted)
			b = w.Play(w.Ann, b, 1) // It checks that the count of moves grows by exactly one.
			equal(t, "status and answer", []int{d.last().Status, d.last().Answer()}, []int{http.StatusAccepted, 7})
		}
		w.Sees(w.Bo, group).Says("Game over")
		equal(t, "messages", len(d.Server.Messages(lounge.ID)), 1)
		w.Type(w.Ann, group, "stats").Says(conversation.Figure(b.Score))
	})
}

func TestGameOnEachOfFourShards(t *testing.T) {
	withBot(t, discord.Options{}, func(t *testing.T, d *driver, w *conversation.World) {
		d.Change(func(s *fake.Settings) { s.Shards = 4 })
		w.Restart()
		w.Pass(15 * time.Second)
		var boards [4]conversation.Board
		for shard := range boards {
			d.group = onShard(shard)
			w.Type(w.Ann, group, "play", "size:3")
			boards[shard] = w.Play(w.Ann, w.Board(w.Ann, "", group), 2)
		}

		d.Fail(fake.Fault{Route: "/resume", Status: http.StatusBadGateway})
		d.Drop(3, "cut")
		synctest.Wait()
		if report, ok := w.Bot.Ready(t.Context()); ok || !strings.Contains(report, "shard 2: ok\ndiscord shard 3: down") {
			t.Errorf("with a shard down, the bot reports:\n%s", report)
		}
		w.Push(w.Ann, boards[3]) // This press reaches the bot by replay.
		w.Pass(2 * time.Second)
		boards[3] = w.Again(w.Ann, boards[3])
		equal(t, "moves", boards[3].Moves, 3)
		for shard, b := range boards {
			d.group = onShard(shard)
			w.Finish(w.Ann, b)
		}
		resumes := slices.DeleteFunc(d.Handshakes(), func(h fake.Handshake) bool { return !h.Resume })
		equal(t, "handshakes and resumes", []int{len(d.Handshakes()), len(resumes)}, []int{1 + 4 + 1, 1})
	})
}

func TestGameByUserInstall(t *testing.T) {
	for _, in := range []fake.Channel{abroad, {ID: "104", Visiting: true, Permissions: fake.Usual}} {
		withBot(t, discord.Options{Controls: "reactions"}, func(t *testing.T, d *driver, w *conversation.World) {
			d.group = in
			w.Type(w.Ann, group, "play", "size:3")
			b := w.Play(w.Bo, w.Play(w.Ann, w.Board(w.Ann, "", group), 2), 2)
			w.Skip(time.Hour) // Every token has expired.
			w.Type(w.Ann, group, "move", "moves:ldru")
			w.Finish(w.Bo, w.Board(w.Bo, "", group))
			if ended := w.Board(w.Bo, "Game over", group); ended.Moves <= b.Moves {
				t.Errorf("the game ended after %d moves", ended.Moves)
			}
			equal(t, "requests to the channel", len(d.Requests("channels")), 0)
		})
	}
}

func TestWholeGameByReactions(t *testing.T) {
	for _, in := range []fake.Channel{lounge, managed} {
		withBot(t, discord.Options{Controls: "reactions"}, func(t *testing.T, d *driver, w *conversation.World) {
			d.group = in
			w.Type(w.Ann, group, "play", "size:3")
			b := w.Board(w.Ann, "", group)
			for move, more := b.Legal(); more; move, more = b.Legal() {
				if b.Moves%5 == 4 {
					w.Restart()
				}
				d.Tap(userOf(w.Ann), b.ID, chat.Arrow(move))
				w.Pass(2 * time.Second)
				next := w.Again(w.Ann, b)
				if next.Moves != b.Moves+1 {
					t.Fatalf("a tap led from move %d to move %d", b.Moves, next.Moves)
				}
				b = next
			}
			if slices.ContainsFunc(d.Message(b.ID).Reactions, func(r fake.Reaction) bool { return r.User == fake.BotID }) {
				t.Error("the arrows stayed after the game")
			}
		})
	}
}

func TestMissingPermissionsAreNamedAndPlayGoesOn(t *testing.T) {
	withBot(t, discord.Options{Controls: "reactions"}, func(t *testing.T, d *driver, w *conversation.World) {
		w.Options.Style = "picture"
		w.Restart()
		d.group.Permissions = fake.Usual &^ (1<<15 | 1<<6)
		w.Type(w.Ann, group, "play").Says("Attach Files", "Add Reactions")
		w.Push(w.Ann, conversation.Board{Message: w.Find(w.Ann, "Moves 0", group)})
		w.Type(w.Ann, group, "move", "moves:ldru").Says("Moves").Omits("Moves 0")
	})
}

func TestDeletedBoardIsPostedAgain(t *testing.T) {
	withBot(t, discord.Options{}, func(t *testing.T, d *driver, w *conversation.World) {
		w.Type(w.Ann, group, "play")
		b := w.Board(w.Ann, "", group)
		move, _ := b.Legal()
		button, _ := b.Button(conversation.Arrow(move))
		stale := d.Message(b.ID)
		d.Delete(b.ID)
		d.Server.Press(userOf(w.Ann), stale, button.Data)
		w.Pass(5 * time.Second)
		w.Play(w.Ann, w.Board(w.Ann, "Moves 1", group), 2)
	})
}

func TestDefaultStyleUsesTheTileEmoji(t *testing.T) {
	withBot(t, discord.Options{}, func(t *testing.T, d *driver, w *conversation.World) {
		w.Options.Style = "auto"
		w.Restart()
		w.Pass(10 * time.Second)
		heard := w.Type(w.Ann, group, "play", "size:6").Says("Score 0").Omits("```")
		equal(t, "emoji", len(tileEmoji.FindAllString(heard.Text, -1)), 36)
		equal(t, "embed", d.last().Messages()[0].Embed, "")
	})
}

func TestPressOverLoopback(t *testing.T) {
	server, events := fake.OnLoopback(t), make(chan chat.Event, 1)
	core := &chattest.Core{Menu: menu(), OnSubmit: func(e chat.Event) <-chan error { events <- e; return nil }}
	adapter, ended := connect(t, server, discord.Options{}), make(chan error)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { ended <- adapter.Run(ctx, core) }()
	server.Await("a session", func() bool { return server.Connected() == 1 })

	server.Command(ann, lounge, "play")
	id, err := (<-events).Responder.(chat.Interaction).Send(ctx, picture("before"))
	must(t, err)
	server.Drop(0, "cut")
	server.Press(ann, server.Message(string(id)), "up")
	must(t, (<-events).Responder.(chat.Interaction).Edit(ctx, id, picture("after")))
	equal(t, "picture", string(server.Message(string(id)).Files[0].Data), "after")
	stop()
	must(t, <-ended)
}
