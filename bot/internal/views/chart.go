package views

import (
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/render"
)

// scoreChart returns a draft's picture of recent scores on one size of board, oldest first.
func scoreChart(s Speaker, side int, scores []int64) func() *chat.File {
	description, theme := s.Say("stats.chart", size(side)), s.Theme()
	return func() *chat.File {
		return &chat.File{Kind: chat.Picture, Name: "stats.png", Description: description, Data: s.Renderer.Stats(theme, side, scores, scoreLabels(s.Voice))}
	}
}

func scoreLabels(v words.Voice) render.Labels {
	return render.Labels{Title: v.Say("chart.scores"), X: v.Say("chart.games"), Y: v.Say("chart.score")}
}

func strengthLabels(v words.Voice) render.Labels {
	return render.Labels{X: v.Say("chart.move"), Y: v.Say("chart.strength")}
}
