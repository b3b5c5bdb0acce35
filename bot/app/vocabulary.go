package app

import (
	"strings"

	"chat2048/bot/internal/words"
)

// A vocabulary holds the page's own texts, in one language.
type vocabulary struct {
	Language string            `json:"language"`
	Words    map[string]string `json:"words"`
}

func vocabularyOf(v words.Voice) vocabulary {
	var blanks []words.Arg // are left for the page to fill
	for _, name := range []string{"Tile", "Row", "Column", "Move", "Played", "Best", "Place", "Number", "Time"} {
		blanks = append(blanks, words.Text(name, "{"+name+"}"))
	}
	all := map[string]string{}
	for _, key := range []string{
		"app.agreed", "app.back", "app.best", "app.board", "app.connecting", "app.copied", "app.dealt",
		"app.differed", "app.down", "app.earlier", "app.here", "app.how", "app.later", "app.left", "app.mistake",
		"app.moves", "app.needs_script", "app.reconnecting", "app.result", "app.right", "app.score", "app.see_board",
		"app.size", "app.studying", "app.up", "app.waiting", "board.empty_cell", "board.over", "board.won", "button.hint",
		"button.new", "button.no", "button.review", "button.share", "button.undo",
		"app.go_back", "app.home", "app.loading", "app.sign_out", "app.keep_open", "app.kept", "app.play_here", "app.retry",
		"chart.strength", "retry.next", "retry.start",
		"app.best_game", "app.next_round", "app.points", "app.racers", "app.you", "button.give_up", "race.place", "race.time_left",
	} {
		all[key] = v.Say(key, blanks...)
	}
	return vocabulary{Language: v.Language(), Words: all}
}

// languagesOf reads an Accept-Language header, which browsers write in the order of preference.
func languagesOf(header string) []string {
	return strings.FieldsFunc(header, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
}
