# What the coach says. This translation is model-made, in the terms that chat.es.yaml lists.

percent: "{{.Percent}}%"
hint.best: "💡 Mejor movimiento: {{.Arrow}}\nCuánto se le acercan los demás: {{.Others}}"
hint.only: "💡 El único movimiento posible es {{.Arrow}}"
review.title: "Análisis de la partida"
review.accuracy:
  one: "Precisión: {{.Percent}}% en {{.Count}} movimiento"
  many: "Precisión: {{.Percent}}% en {{.Count}} de movimientos"
  other: "Precisión: {{.Percent}}% en {{.Count}} movimientos"
review.player:
  one: "{{.Name}}: {{.Percent}}% en {{.Count}} movimiento"
  many: "{{.Name}}: {{.Percent}}% en {{.Count}} de movimientos"
  other: "{{.Name}}: {{.Percent}}% en {{.Count}} movimientos"
review.costliest: "Los errores más costosos:"
review.mistake: "Movimiento {{.Move}}: se jugó {{.Played}}, era mejor {{.Better}}"
review.flawless: "No se encontró ningún error."
review.chart: "Un gráfico de la fuerza de la posición a lo largo de la partida y los tableros de los errores más costosos."
stats.chart: "Un gráfico de las puntuaciones recientes y de cuántas veces cada ficha fue la más alta."
