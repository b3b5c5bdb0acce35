package commands

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/views"
)

func history(t *turn) delivery.Answer {
	if !t.canReplyPrivately() {
		return t.inPrivate(views.LinkHistory)
	}
	return t.afterCommit(func() delivery.Answer { return reply(views.History(t.Speaker, 0), t.slot("history")) })
}

func turnHistoryPage(t *turn, d button.Data) delivery.Answer {
	return t.afterCommit(func() delivery.Answer {
		return delivery.Edit(views.History(t.Speaker, int(min(d.Number, views.HistoryPages-1))))
	})
}
