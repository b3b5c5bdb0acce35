# What the coach says.

percent: "{{.Percent}}%"
hint.best: "💡 Best move: {{.Arrow}}\nHow close the others are: {{.Others}}"
hint.only: "💡 The only move is {{.Arrow}}"
review.title: "Game review"
review.accuracy:
  one: "Accuracy {{.Percent}}% over {{.Count}} move"
  other: "Accuracy {{.Percent}}% over {{.Count}} moves"
review.player:
  one: "{{.Name}}: {{.Percent}}% over {{.Count}} move"
  other: "{{.Name}}: {{.Percent}}% over {{.Count}} moves"
review.costliest: "The costliest moves:"
review.mistake: "Move {{.Move}}: played {{.Played}}, better was {{.Better}}"
review.flawless: "No mistake was found."
review.chart: "A chart of the position's strength through the game, and the boards of the costliest moves."
stats.chart: "A chart of recent scores, and of how often each top tile was reached."
