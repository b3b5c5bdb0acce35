package commands

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/views"
	"chat2048/store"
)

const (
	// largestPlainExport keeps an export under the platforms' limits on uploads. A larger one is compressed.
	largestPlainExport = 4 << 20
	// forgetWindow is how long the question before deleting can be answered.
	forgetWindow = 15 * time.Minute
)

func privacy(t *turn) delivery.Answer {
	return reply(views.Privacy(t.Speaker, t.backupDays, t.canReplyPrivately()), t.commonSlot("privacy"))
}

func export(t *turn, _ button.Data) delivery.Answer {
	id := t.actor.Player.ID
	switch {
	case !t.canReplyPrivately():
		return privacy(t)
	case !t.coach.Studies.Open(id):
		return t.tell("job.busy")
	}
	return delivery.Task{Pool: t.coach.Studies, Player: id, Private: true, Work: func(ctx context.Context) (chat.View, error) {
		var data bytes.Buffer
		err := t.games.Export(ctx, &data, id)
		if errors.Is(err, store.ErrNoPlayer) {
			return chat.View{Text: t.Say("privacy.nothing")}, nil
		}
		file := &chat.File{Kind: chat.Document, Name: "chat2048.json", Data: data.Bytes()}
		if err == nil && data.Len() > largestPlainExport {
			err = compress(file)
		}
		return chat.View{Text: t.Say("privacy.exported"), File: file}, err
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

func askToForget(t *turn, _ button.Data) delivery.Answer {
	yes := button.Data{Action: button.ForgetYes, Number: uint64(t.Tx.Now.Unix() / 60)}
	return delivery.Edit(t.Confirmation(t.Say("privacy.ask"), t.Say("privacy.ask_yes"), yes))
}

// forget queues the deletion of the player's data, and answers once that is done.
func forget(t *turn, d button.Data) delivery.Answer {
	if asked := time.Unix(int64(d.Number)*60, 0); t.Tx.Now.Sub(asked) > forgetWindow {
		return t.conclude("question.lapsed")
	}
	id := t.actor.Player.ID
	t.Tx.Enqueue(games.Deletion(id))
	return delivery.Task{Private: true, Concludes: t.slot("privacy"), Work: func(ctx context.Context) (chat.View, error) {
		return chat.View{Text: t.Say("privacy.forgotten")}, t.games.RunDeletion(ctx, id)
	}}
}
