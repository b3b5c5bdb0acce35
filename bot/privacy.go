package bot

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

const (
	// largestPlainExport keeps an export under the platforms' limits on uploads. A larger one is compressed.
	largestPlainExport = 4 << 20
	// forgetWindow is how long the question before deleting stands.
	forgetWindow = 15 * time.Minute
)

func (t *turn) privacy() delivery.Answer {
	backups := t.say("privacy.operator_backups")
	if days := t.platform.backupDays; days > 0 {
		backups = t.say("privacy.backups", words.Number("Count", days))
	}
	view := chat.View{Title: t.say("privacy.title"), Text: t.say("privacy.kept") + "\n\n" + backups, Private: true}
	if t.canReplyPrivately() {
		view.Buttons = [][]chat.Button{{
			{Emoji: "📦", Label: t.say("button.export"), Data: t.own(button.Data{Action: button.Export})},
			{Emoji: "🗑️", Label: t.say("button.forget"), Data: t.own(button.Data{Action: button.Forget}), Style: chat.Danger},
		}}
	} else if url := t.platform.privateLink(linkPrivacy); url != "" {
		view.Buttons = [][]chat.Button{{{Label: t.say("button.my_data"), URL: url}}}
	}
	return delivery.Reply{View: view, Slot: t.commonSlot("privacy")}
}

func (t *turn) pressExport(button.Data) delivery.Answer {
	p, id, v := t.platform, t.actor.Player.ID, t.voice
	switch {
	case !t.canReplyPrivately():
		return t.privacy()
	case !p.studies.Open(id):
		return t.tell("job.busy")
	}
	return delivery.Job{Pool: p.studies, Player: id, Private: true, Work: func(ctx context.Context) (chat.View, error) {
		var data bytes.Buffer
		err := p.games.Export(ctx, &data, id)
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

func (t *turn) pressForget(button.Data) delivery.Answer {
	return delivery.Revision(t.question("privacy.ask", button.Data{Action: button.ForgetYes, Number: uint64(t.tx.Now.Unix() / 60)}))
}

func (t *turn) confirmForget(d button.Data) delivery.Answer {
	if t.tx.Now.Sub(time.Unix(int64(d.Number)*60, 0)) > forgetWindow {
		return t.conclude("question.lapsed")
	}
	t.tx.Leave(t.actor)
	service, id, done := t.platform.games, t.actor.Player.ID, chat.View{Text: t.say("privacy.forgotten")}
	return delivery.Job{Private: true, Concludes: t.slot("privacy"), Work: func(ctx context.Context) (chat.View, error) {
		return done, service.FinishLeaving(ctx, id)
	}}
}
