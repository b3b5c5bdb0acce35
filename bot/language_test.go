package bot_test

import (
	"testing"

	"chat2048/bot/internal/chat"
)

// speaking sets the language of everyone's app.
func (w world) speaking(locale string) {
	w.platform.Adjust = func(e *chat.Event) { e.User.Locale = locale }
}

func TestAChatsLanguageGoesBeforeAnAppsAndAfterAPlayersChoice(t *testing.T) {
	onBoth(t, func(w world) {
		w.speaking("en")
		w.SetChat("Language", "Русский")
		w.Type(w.Bo, group, "top").Says("Всё время")
		w.Type(w.Bo, group, "solo").Says("Счёт 0")
		w.setOwn(w.Cy, "Language", "Español")
		w.Type(w.Cy, group, "solo").Says("Puntuación 0")
		w.Type(w.Cy, group, "play").Says("Счёт 0")
	})
}

func TestAGroupsLanguageIsNotItsFirstUsersForGood(t *testing.T) {
	onBoth(t, func(w world) {
		w.speaking("ru")
		w.Type(w.Ann, group, "play").Says("Счёт 0")
		w.speaking("es")
		b := w.open(w.Bo, group, "play")
		w.Reads(b.Message).Says("Puntuación 0")

		w.speaking("en")
		w.Push(w.Cy, b).Says("Puntuación") // a board does not change its language with each mover
		w.Type(w.Cy, group, "help")
		w.Tap(w.Cy, group, "Play together").Says("Moves 1")
	})
}
