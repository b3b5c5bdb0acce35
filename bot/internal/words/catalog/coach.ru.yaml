# What the coach says. This translation is model-made, in the terms that chat.ru.yaml lists.

percent: "{{.Percent}}%"

hint.best: "💡 Лучший ход: {{.Arrow}}"
hint.only: "💡 Единственный ход: {{.Arrow}}"
hint.alike: "{{.Arrows}} почти равны."
hint.others: "Насколько близки остальные: {{.Others}}"

flaw.end: "{{.Worse}} заканчивает игру при любой новой плитке."
flaw.risk: "Риск сразу проиграть: {{.Figure}}% после {{.Worse}} и {{.Instead}}% после {{.Better}}."
flaw.risk_next: "Риск проиграть за два хода: {{.Figure}}% после {{.Worse}} и {{.Instead}}% после {{.Better}}."
flaw.corner: "{{.Worse}} выводит {{.Tile}} из угла."
flaw.pair: "{{.Worse}} разводит две плитки {{.Tile}}, а {{.Better}} их соединяет."
flaw.wall: "{{.Worse}} запирает {{.Tile}} среди крупных плиток."
flaw.crowd: "Свободных клеток: {{.Figure}} после {{.Worse}} и {{.Instead}} после {{.Better}}."

review.title:
  one: "Разбор игры: {{.Count}} ход"
  few: "Разбор игры: {{.Count}} хода"
  many: "Разбор игры: {{.Count}} ходов"
  other: "Разбор игры: {{.Count}} хода"
review.ratings: "Мастерство {{.Skill}} · Удача {{.Luck}}"
review.player:
  one: "{{.Name}}: мастерство {{.Skill}} за {{.Count}} ход"
  few: "{{.Name}}: мастерство {{.Skill}} за {{.Count}} хода"
  many: "{{.Name}}: мастерство {{.Skill}} за {{.Count}} ходов"
  other: "{{.Name}}: мастерство {{.Skill}} за {{.Count}} хода"
review.flawless: "Ни один ход сам по себе не стоил многого."
review.scales: "Мастерство: 0 — игра наугад, 99 — как у тренера. Средняя удача — 50."
review.chart: "На графике — сила позиции на каждом ходу: от 100 (новая игра) до 0 (проигрыш)."
review.boards: "Под ним — поле перед каждой ошибкой."

ending.last_move: "Игра проиграна последним ходом, хотя был ход лучше."
ending.mistake: "Игру решила ошибка на ходу {{.Move}}, и на ходу {{.Last}} она закончилась."
ending.room: "Не хватило места: с хода {{.Move}} даже лучшая игра вряд ли длилась бы долго."
ending.slips: "Игра ускользнула из-за нескольких слабых ходов, начиная с хода {{.Move}}."
ending.tiles: "Игру закончили неудачные плитки: с хода {{.Move}} ошибок почти не было."

mistake.move: "Ход {{.Move}}: сыграно {{.Worse}}, лучше было {{.Better}}"
mistake.all: "Это стоило всей оставшейся игры."
mistake.length: "В среднем это сокращает остаток игры на {{.Percent}}%."
mistake.strength: "Позиция ослабла примерно на {{.Percent}}%."

coach.score: "Счёт тренера на тех же плитках, без подглядывания: {{.Score}}."
stats.skill:
  one: "Мастерство {{.Skill}} за {{.Count}} разобранную игру"
  few: "Мастерство {{.Skill}} за {{.Count}} последние разобранные игры"
  many: "Мастерство {{.Skill}} за {{.Count}} последних разобранных игр"
  other: "Мастерство {{.Skill}} за {{.Count}} разобранной игры"
stats.chart: "График последних результатов на {{.Size}}, по порядку."

# These are drawn in pictures. A new character may have to be added to the fonts in render/internal/canvas.
chart.scores: "Последние результаты"
chart.games: "Игры по порядку"
chart.score: "Счёт"
chart.strength: "Сила позиции"
chart.move: "Ход"
