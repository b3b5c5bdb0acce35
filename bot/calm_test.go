package bot_test

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

func labels(row []chat.Button) (all []string) {
	for _, b := range row {
		all = append(all, b.Label)
	}
	return all
}

func (w world) expectRows(who conversation.Person, m conversation.Message, want ...[]string) {
	w.T.Helper()
	var got [][]string
	for _, row := range w.post(who, m).Buttons[2:] {
		got = append(got, labels(row))
	}
	if !reflect.DeepEqual(got, want) {
		w.T.Errorf("under the arrows are %q, want %q", got, want)
	}
}

func TestMoreOpensOnOnesOwnBoardAndNoMoveShiftsTheArrows(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, private, "play", ":3"), 1)
		w.expectRows(w.Ann, b.Message, []string{"Undo", "More"})
		w.Press(w.Ann, b.Message, "More")
		w.expectRows(w.Ann, b.Message, []string{"Undo", "Less"}, []string{"Hint", "New game", "Settings"})
		b = w.Play(w.Ann, b, 1)
		w.Press(w.Ann, b.Message, "Less")
		w.expectRows(w.Ann, b.Message, []string{"Undo", "More"})
		w.Press(w.Ann, w.Again(w.Ann, b).Message, "More")
		w.expectRows(w.Ann, w.Finish(w.Ann, b).Message, []string{"Share", "New game", "More"})
	})
}

func TestMoreLeavesAGroupsBoardAlone(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, group, "play"), 1)
		w.Press(w.Ann, b.Message, "More")
		w.expectRows(w.Bo, b.Message, []string{"Undo", "More"})
		w.Tap(w.Ann, group, "Hint").Says("Best move")
		w.Pass(10 * time.Second)
		if seen := w.platform.Messages(w.Bo, group); len(seen) != 1 {
			w.T.Errorf("the others see %+v", seen)
		}
	})
}

func TestAFinishedDailyLeadsToTheNextAndADoubleTapLeavesOneBoard(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Finish(w.Ann, w.OpenDaily(w.Ann))
		w.Press(w.Ann, b.Message, "Next puzzle").Says("opens within 24 hours")
		w.CrossMidnight()
		w.Press(w.Ann, b.Message, "Next puzzle").Says("2000-01-02", "Moves 0")
		w.Type(w.Bo, group, "help")
		for range 2 {
			w.Tap(w.Bo, group, "Play today's puzzle")
			w.Pass(time.Second)
		}
		w.Sees(w.Bo, b.Room).Once("Moves 0")
	})
}

func TestASlipInTypedMovesIsNamed(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.open(w.Ann, private, "play")
		w.Type(w.Ann, private, "", ":left dwn").Says("is not a move, so none was made")
		w.Type(w.Ann, private, "", ":ldx").Says("“x” is not a move, so none was made")
		w.Type(w.Ann, private, "", ":ldxu").Says("“x” is not a move, so none was made")
		w.Type(w.Ann, private, "", ":hello there").Says("Type moves such as")
	})
}

func TestStatsAverageFinishedGamesAndLeadToAHistoryThatShares(t *testing.T) {
	onBoth(t, func(w world) {
		w.endWith(w.Ann, 64)
		w.endWith(w.Ann, 32)
		w.Play(w.Ann, w.open(w.Ann, group, "solo", ":3"), 3)
		w.Play(w.Ann, w.open(w.Ann, group, "play", ":6"), 1)
		w.Type(w.Ann, group, "stats").Says("Games 4 · Wins 0", "best score 128", "average 96 · rank 1 in this group").Omits("best score 0")
		w.Tap(w.Ann, group, "History").Says("Solo 6×6", "00:00").Omits("Together")
		w.Press(w.Ann, w.Find(w.Ann, "Your latest games", group, private), "4. Share")
		w.Sees(w.Cy, group).Says("Ann scored 128")
		w.TypeAt(w.Bo, group, "stats", w.Ann).Says("average 96")
		if _, offered := w.Find(w.Bo, "average 96", group).Button("History"); offered {
			w.T.Error("another player's card has a History button")
		}
	})
}

func TestActivePlayersAndGroupsAreCounted(t *testing.T) {
	registry := prometheus.NewRegistry()
	onPlatform(t, chattest.New(false), func(w world) {
		w.open(w.Cy, group, "solo")
		w.Skip(8 * 24 * time.Hour)
		w.open(w.Ann, group, "play")
		w.Skip(3 * 24 * time.Hour)
		w.open(w.Bo, private, "play")
		w.Options.Metrics = registry
		w.Restart()
		scrape(w, registry).Says(`active_players{within="day"} 1`, `active_players{within="week"} 2`, `active_groups{within="day"} 0`, `active_groups{within="week"} 1`)
	})
}

func scrape(w world, registry *prometheus.Registry) conversation.Heard {
	metrics := httptest.NewRecorder()
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(metrics, httptest.NewRequest(http.MethodGet, "/", nil))
	return w.Reads(conversation.Message{Text: metrics.Body.String()})
}
