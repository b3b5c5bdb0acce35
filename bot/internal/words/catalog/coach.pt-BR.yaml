# What the coach says. This translation is model-made, in the terms that chat.pt-BR.yaml lists.

percent: "{{.Percent}}%"

hint.best: "💡 Melhor jogada: {{.Arrow}}"
hint.only: "💡 A única jogada possível é {{.Arrow}}"
hint.alike: "{{.Arrows}} quase não diferem."
hint.others: "Quão perto ficam as outras: {{.Others}}"

flaw.end: "{{.Worse}} encerra a partida, venha a peça que vier."
flaw.risk: "{{.Worse}} arrisca perder já: {{.Figure}}%, contra {{.Instead}}% com {{.Better}}."
flaw.risk_next: "{{.Worse}} arrisca perder em duas jogadas: {{.Figure}}%, contra {{.Instead}}% com {{.Better}}."
flaw.corner: "{{.Worse}} tira o {{.Tile}} do canto."
flaw.pair: "{{.Worse}} separa os dois {{.Tile}} que {{.Better}} junta."
flaw.wall: "{{.Worse}} prende um {{.Tile}} entre peças maiores."
flaw.crowd: "{{.Worse}} deixa menos casas livres: {{.Figure}}, contra {{.Instead}} com {{.Better}}."

review.title:
  one: "Análise de {{.Count}} jogada"
  many: "Análise de {{.Count}} de jogadas"
  other: "Análise de {{.Count}} jogadas"
review.ratings: "Habilidade {{.Skill}} · Sorte {{.Luck}}"
review.player:
  one: "{{.Name}}: habilidade {{.Skill}} em {{.Count}} jogada"
  many: "{{.Name}}: habilidade {{.Skill}} em {{.Count}} de jogadas"
  other: "{{.Name}}: habilidade {{.Skill}} em {{.Count}} jogadas"
review.flawless: "Nenhuma jogada custou muito sozinha."
review.scales: "Habilidade: 0 é jogar ao acaso; 99, como o treinador. A sorte média é 50."
review.chart: "O gráfico mostra a força da posição a cada jogada, de 100 (partida nova) a 0 (perdida)."
review.boards: "Abaixo, o tabuleiro antes de cada erro."

ending.last_move: "A partida foi perdida na última jogada, e havia outra melhor."
ending.mistake: "A partida desandou com um erro na jogada {{.Move}} e acabou na {{.Last}}."
ending.room: "Faltou espaço: desde a jogada {{.Move}}, nem o melhor jogo duraria muito."
ending.slips: "A partida escapou por várias jogadas fracas, a partir da {{.Move}}."
ending.tiles: "Peças ruins acabaram com a partida: desde a jogada {{.Move}} quase não houve falhas."

mistake.move: "Jogada {{.Move}}: foi {{.Worse}}, mas era melhor {{.Better}}"
mistake.all: "Custou o resto da partida."
mistake.length: "Em média, encurta em {{.Percent}}% o resto da partida."
mistake.strength: "Enfraqueceu a posição em cerca de {{.Percent}}%."

coach.score: "O treinador fez {{.Score}} com as mesmas peças, sem conhecê-las."
stats.skill:
  one: "Habilidade {{.Skill}} em {{.Count}} partida analisada"
  many: "Habilidade {{.Skill}} nos últimos {{.Count}} de partidas analisadas"
  other: "Habilidade {{.Skill}} nas últimas {{.Count}} partidas analisadas"
stats.chart: "Gráfico das pontuações recentes em {{.Size}}, em ordem."

# These are drawn in pictures. A new character may have to be added to the fonts in render/internal/canvas.
chart.scores: "Pontuações recentes"
chart.games: "Partidas, em ordem"
chart.score: "Pontuação"
chart.strength: "Força da posição"
chart.move: "Jogada"
