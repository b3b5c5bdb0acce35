# What the coach says. This translation is model-made, in the terms that chat.es.yaml lists.

percent: "{{.Percent}}%"

hint.best: "💡 Mejor movimiento: {{.Arrow}}"
hint.only: "💡 El único movimiento posible es {{.Arrow}}"
hint.alike: "{{.Arrows}} casi no difieren."
hint.others: "Cercanía de los demás: {{.Others}}"

flaw.end: "{{.Worse}} acaba la partida, salga lo que salga."
flaw.risk: "{{.Worse}} arriesga perder ya: {{.Figure}}%, frente a {{.Instead}}% con {{.Better}}."
flaw.risk_next: "{{.Worse}} arriesga perder en dos turnos: {{.Figure}}%, frente a {{.Instead}}% con {{.Better}}."
flaw.corner: "{{.Worse}} saca el {{.Tile}} de su esquina."
flaw.pair: "{{.Worse}} separa los dos {{.Tile}} que {{.Better}} une."
flaw.wall: "{{.Worse}} encierra un {{.Tile}} entre fichas mayores."
flaw.crowd: "{{.Worse}} deja menos casillas libres: {{.Figure}}, frente a {{.Instead}} con {{.Better}}."

review.title:
  one: "Análisis de {{.Count}} movimiento"
  many: "Análisis de {{.Count}} de movimientos"
  other: "Análisis de {{.Count}} movimientos"
review.ratings: "Habilidad {{.Skill}} · Suerte {{.Luck}}"
review.player:
  one: "{{.Name}}: habilidad {{.Skill}} en {{.Count}} movimiento"
  many: "{{.Name}}: habilidad {{.Skill}} en {{.Count}} de movimientos"
  other: "{{.Name}}: habilidad {{.Skill}} en {{.Count}} movimientos"
review.flawless: "Ningún movimiento costó mucho por sí solo."
review.scales: "Habilidad: 0 es jugar al azar; 99, como el entrenador. La suerte media es 50."
review.chart: "El gráfico muestra la fuerza de la posición en cada movimiento, de 100 (partida nueva) a 0 (perdida)."
review.boards: "Debajo, el tablero antes de cada error."

ending.last_move: "La partida se perdió en el último movimiento, habiendo uno mejor."
ending.mistake: "La partida se torció con un error en el movimiento {{.Move}} y acabó en el {{.Last}}."
ending.room: "Faltó espacio: desde el movimiento {{.Move}}, ni el mejor juego habría durado mucho."
ending.slips: "La partida se escapó por varios movimientos flojos, a partir del {{.Move}}."
ending.tiles: "La acabaron las malas fichas: desde el movimiento {{.Move}} se jugó casi sin fallos."

mistake.move: "Movimiento {{.Move}}: se jugó {{.Worse}}, era mejor {{.Better}}"
mistake.all: "Costó el resto de la partida."
mistake.length: "En promedio, acorta un {{.Percent}}% la partida restante."
mistake.strength: "Debilitó la posición cerca de un {{.Percent}}%."

coach.score: "El entrenador hizo {{.Score}} con las mismas fichas, sin conocerlas."
stats.skill:
  one: "Habilidad {{.Skill}} en {{.Count}} partida analizada"
  many: "Habilidad {{.Skill}} en los últimos {{.Count}} de partidas analizadas"
  other: "Habilidad {{.Skill}} en las últimas {{.Count}} partidas analizadas"
stats.chart: "Gráfico de las puntuaciones recientes en {{.Size}}, en orden."

# These are drawn in pictures. A new character may have to be added to the fonts in render/internal/canvas.
chart.scores: "Puntuaciones recientes"
chart.games: "Partidas, en orden"
chart.score: "Puntuación"
chart.strength: "Fuerza de la posición"
chart.move: "Movimiento"
