package bot

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

const (
	// largestPlainExport keeps an export under the platforms' limits on uploads. A larger one is compressed.
	largestPlainExport = 4 << 20
	// forgetWindow is how long the question before deleting stands.
	forgetWindow = 15 * time.Minute
)

func (t *turn) privacy() {
	backups := t.say("privacy.operator_backups")
	if days := t.bot.options.BackupDays; days > 0 {
		backups = t.say("privacy.backups", words.Number("Count", days))
	}
	view := chat.View{Title: t.say("privacy.title"), Text: t.say("privacy.kept") + "\n\n" + backups, Private: true}
	if t.canWhisper() {
		view.Buttons = [][]chat.Button{{
			{Emoji: "📦", Label: t.say("button.export"), Data: t.own(button.Data{Action: button.Export})},
			{Emoji: "🗑️", Label: t.say("button.forget"), Data: t.own(button.Data{Action: button.Forget}), Style: chat.Danger},
		}}
	} else if url := t.site.privateLink(linkPrivacy); url != "" {
		view.Buttons = [][]chat.Button{{{Label: t.say("button.my_data"), URL: url}}}
	}
	t.reply(view)
}

func (t *turn) pressExport(button.Data) {
	if !t.canWhisper() {
		t.privacy()
		return
	}
	if !t.hasRoomIn(t.bot.studies) {
		return
	}
	s, id, v := t.bot.store, t.player.ID, t.voice
	t.job = &job{pool: t.bot.studies, player: id, private: true, work: func(ctx context.Context) (chat.View, error) {
		var data bytes.Buffer
		err := s.Export(ctx, &data, id)
		if errors.Is(err, store.ErrNoPlayer) {
			return chat.View{Text: v.Say("privacy.nothing")}, nil
		}
		file := &chat.File{Kind: chat.Document, Name: "chat2048.json", Data: data.Bytes()}
		if err == nil && data.Len() > largestPlainExport {
			err = compress(file)
		}
		return chat.View{Text: v.Say("privacy.exported"), File: file}, err
	}}
}

func compress(file *chat.File) error {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(file.Data)
	err = errors.Join(err, w.Close())
	file.Name, file.Data = file.Name+".gz", packed.Bytes()
	return err
}

func (t *turn) pressForget(button.Data) {
	t.revise(t.question("privacy.ask", button.Data{Action: button.ForgetYes, Number: uint64(t.now.Unix() / 60)}))
}

func (t *turn) confirmForget(d button.Data) {
	if t.now.Sub(time.Unix(int64(d.Number)*60, 0)) > forgetWindow {
		t.conclude("question.lapsed")
		return
	}
	b, id, done := t.bot, t.player.ID, chat.View{Text: t.say("privacy.forgotten")}
	t.job = &job{pool: b.studies, player: id, private: true, replaces: t.pressed, work: func(ctx context.Context) (chat.View, error) {
		if err := b.Forget(ctx, id); !errors.Is(err, store.ErrNoPlayer) {
			return done, err
		}
		return done, nil
	}}
}

// Forget deletes a player's data, as `privacy` does when they ask. It works whether or not
// the bot is running, and fails with [store.ErrNoPlayer] for a player who is not known.
// If it is cut short, calling it again does the rest.
func (b *Bot) Forget(ctx context.Context, id store.PlayerID) error {
	if err := b.store.EraseGames(ctx, id); err != nil {
		return err
	}
	return b.unasked(ctx, func(t *turn) {
		if t.check(t.tx.ExpectPlayer(id)); t.err == nil {
			t.forget(id)
		}
	})
}

func (t *turn) forget(id store.PlayerID) {
	p, today := t.playerOf(id), t.today()
	p.Name = "" // the results of the duels are announced without it
	for _, d := range t.openDuels(id) {
		t.resign(d, id)
	}
	if p.Daily.Day >= today {
		t.check(t.tx.Remember(t.bot.usedDaily(id, today), startOf(today+1)))
	}
	t.check(t.tx.ErasePlayer(id))
}
