package app

import (
	"strings"

	"chat2048/bot/internal/words"
)

// A vocabulary is what the page says by itself, in one language.
type vocabulary struct {
	Language string            `json:"language"`
	Words    map[string]string `json:"words"`
}

func vocabularyOf(v words.Voice) vocabulary {
	all := map[string]string{}
	for _, key := range []string{
		"app.back", "app.best", "app.board", "app.connecting", "app.copied", "app.down", "app.here", "app.how",
		"app.left", "app.needs_script", "app.reconnecting", "app.result", "app.right", "app.score", "app.see_board",
		"app.size", "app.up", "app.waiting", "board.empty_cell", "board.over", "board.won",
		"button.hint", "button.new", "button.no", "button.share", "button.undo",
	} {
		all[key] = v.Say(key)
	}
	all["app.dealt"] = v.Say("app.dealt", leftBlank("Tile"), leftBlank("Row"), leftBlank("Column"))
	return vocabulary{Language: v.Language(), Words: all}
}

// leftBlank leaves a blank for the page to fill.
func leftBlank(name string) words.Arg { return words.Text(name, "{"+name+"}") }

// languagesOf reads an Accept-Language header, which browsers write in the order of preference.
func languagesOf(header string) []string {
	return strings.FieldsFunc(header, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
}
