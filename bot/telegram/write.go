package telegram

import (
	"context"
	"errors"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

// media has Telegram's name for each kind of file, and the method that sends it.
var media = [...]struct{ name, sendMethod string }{
	chat.Picture: {"photo", "sendPhoto"}, chat.Animation: {"animation", "sendAnimation"}, chat.Document: {"document", "sendDocument"},
}

// Send posts a message.
func (a *Adapter) Send(ctx context.Context, to chat.Place, v chat.View) (chat.MessageID, error) {
	if to.Embedded {
		return "", errors.Join(chat.ErrRejected, errors.New("nothing can be posted beside an inline message"))
	}
	params := tgbotapi.Params{"chat_id": to.Chat}
	addPlace(params, to.Topic, v.ReplyTo)
	params.AddBool("disable_notification", !v.Notify)
	addKeyboard(params, v)

	method := "sendMessage"
	var files []tgbotapi.RequestFile
	if v.File == nil {
		addText(params, v)
	} else {
		method = media[v.File.Kind].sendMethod
		files = append(files, upload(media[v.File.Kind].name, v.File))
		params["parse_mode"] = tgbotapi.ModeHTML
		params.AddNonEmpty("caption", formatHTML(v))
	}

	var sent struct {
		ID       int64 `json:"message_id"`
		ThreadID int64 `json:"message_thread_id"`
	}
	if err := a.client.call(ctx, method, params, &sent, files...); err != nil {
		return "", writeError(err)
	}
	if sent.ID == 0 {
		return "", errors.New("the reply names no message")
	}
	if to.Topic == "" && sent.ThreadID != 0 {
		a.plainThreads.Add(thread{to.Chat, sent.ThreadID}, struct{}{})
	}
	return chat.MessageID(decimal(sent.ID)), nil
}

// Edit replaces all of a message.
func (a *Adapter) Edit(ctx context.Context, in chat.Place, m chat.MessageID, v chat.View) error {
	params := address(in, m)
	addKeyboard(params, v)
	if v.File == nil {
		addText(params, v)
		return writeError(a.client.call(ctx, "editMessageText", params, nil))
	}

	// Trap: the library's EditMessageMediaConfig leaves an animation out of the request.
	params["media"] = toJSON(struct {
		Type      string `json:"type"`
		Media     string `json:"media"`
		Caption   string `json:"caption"`
		ParseMode string `json:"parse_mode"`
	}{media[v.File.Kind].name, "attach://board", formatHTML(v), tgbotapi.ModeHTML})
	return writeError(a.client.call(ctx, "editMessageMedia", params, nil, upload("board", v.File)))
}

func upload(field string, f *chat.File) tgbotapi.RequestFile {
	return tgbotapi.RequestFile{Name: field, Data: tgbotapi.FileBytes{Name: f.Name, Bytes: f.Data}}
}

// Retire deletes a message. Telegram cannot delete an inline message, or a message over 48 hours old, so Retire only
// removes the buttons from such a message.
func (a *Adapter) Retire(ctx context.Context, in chat.Place, m chat.MessageID) error {
	params := address(in, m)
	if !in.Embedded {
		if err := writeError(a.client.call(ctx, "deleteMessage", params, nil)); !errors.Is(err, chat.ErrRejected) {
			return err
		}
	}
	// Trap: the library sends a keyboard without rows as null, which Telegram refuses.
	params["reply_markup"] = `{"inline_keyboard":[]}`
	return writeError(a.client.call(ctx, "editMessageReplyMarkup", params, nil))
}

// address returns the parameters that identify a message to edit or delete. These calls take no topic.
func address(in chat.Place, m chat.MessageID) tgbotapi.Params {
	if in.Embedded {
		return tgbotapi.Params{"inline_message_id": string(m)}
	}
	return tgbotapi.Params{"chat_id": in.Chat, "message_id": string(m)}
}
