# What the coach says. This translation is model-made, in the terms that chat.ru.yaml lists.

percent: "{{.Percent}}%"
hint.best: "💡 Лучший ход: {{.Arrow}}\nНасколько близки остальные: {{.Others}}"
hint.only: "💡 Единственный ход: {{.Arrow}}"
review.title: "Разбор игры"
review.accuracy:
  one: "Точность {{.Percent}}% за {{.Count}} ход"
  few: "Точность {{.Percent}}% за {{.Count}} хода"
  many: "Точность {{.Percent}}% за {{.Count}} ходов"
  other: "Точность {{.Percent}}% за {{.Count}} хода"
review.player:
  one: "{{.Name}}: {{.Percent}}% за {{.Count}} ход"
  few: "{{.Name}}: {{.Percent}}% за {{.Count}} хода"
  many: "{{.Name}}: {{.Percent}}% за {{.Count}} ходов"
  other: "{{.Name}}: {{.Percent}}% за {{.Count}} хода"
review.costliest: "Главные ошибки:"
review.mistake: "Ход {{.Move}}: сыграно {{.Played}}, лучше было {{.Better}}"
review.flawless: "Ошибок не найдено."
review.chart: "График силы позиции на протяжении игры и поля с главными ошибками."
stats.chart: "График счёта в последних играх и того, как часто каждая плитка становилась лучшей."
