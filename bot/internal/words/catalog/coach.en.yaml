# What the coach says.

percent: "{{.Percent}}%"

hint.best: "💡 Best move: {{.Arrow}}"
hint.only: "💡 The only move is {{.Arrow}}"
hint.alike: "{{.Arrows}} hardly differ here."
hint.others: "How close the others are: {{.Others}}"

flaw.end: "{{.Worse}} ends the game, whatever tile comes."
flaw.risk: "{{.Worse}} risks the end at once: a {{.Figure}}% chance, against {{.Instead}}% for {{.Better}}."
flaw.risk_next: "{{.Worse}} risks the end within two moves: {{.Figure}}%, against {{.Instead}}% for {{.Better}}."
flaw.corner: "{{.Worse}} lets the {{.Tile}} out of its corner."
flaw.pair: "{{.Worse}} parts the two {{.Tile}}s that {{.Better}} merges."
flaw.wall: "{{.Worse}} walls a lone {{.Tile}} in among larger tiles."
flaw.crowd: "{{.Worse}} leaves fewer cells free: {{.Figure}}, against {{.Instead}} for {{.Better}}."

review.title:
  one: "Review of {{.Count}} move"
  other: "Review of {{.Count}} moves"
review.ratings: "Skill {{.Skill}} · Luck {{.Luck}}"
review.player:
  one: "{{.Name}}: skill {{.Skill}} over {{.Count}} move"
  other: "{{.Name}}: skill {{.Skill}} over {{.Count}} moves"
review.flawless: "No single move cost much."
review.scales: "Skill 0 is random play, and 99 the coach's. Luck 50 is average."
review.chart: "The chart shows the position's strength at each move, from 100 (a new game) to 0 (lost)."
review.boards: "Below it is the board before each mistake."

ending.last_move: "The game was lost on its last move, when there was a better one."
ending.mistake: "The game turned on a mistake at move {{.Move}}, and was over at move {{.Last}}."
ending.room: "The board ran out of room: by move {{.Move}}, even the best play could hardly have lasted."
ending.slips: "The game slipped away through several weaker moves, from move {{.Move}} on."
ending.tiles: "Bad tiles ended the game: from move {{.Move}} on, the moves gave little away."

mistake.move: "Move {{.Move}}: played {{.Worse}}, better was {{.Better}}"
mistake.all: "That gave up the rest of the game."
mistake.length: "On average, that cuts the rest of the game by {{.Percent}}%."
mistake.strength: "It made the position about {{.Percent}}% weaker."

coach.score: "The coach scored {{.Score}} on the same tiles, without knowing them."
stats.skill:
  one: "Skill {{.Skill}} in {{.Count}} reviewed game"
  other: "Skill {{.Skill}} over the last {{.Count}} reviewed games"
stats.chart: "A chart of recent scores on {{.Size}}, oldest first."

# These are drawn in pictures. A new character may have to be added to the fonts in render/internal/canvas.
chart.scores: "Recent scores"
chart.games: "Games, oldest first"
chart.score: "Score"
chart.strength: "Strength of the position"
chart.move: "Move"
