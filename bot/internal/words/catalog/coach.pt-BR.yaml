# What the coach says. This translation is model-made, in the terms that chat.pt-BR.yaml lists.

percent: "{{.Percent}}%"
hint.best: "💡 Melhor jogada: {{.Arrow}}\nQuanto as outras chegam perto: {{.Others}}"
hint.only: "💡 A única jogada possível é {{.Arrow}}"
review.title: "Análise da partida"
review.accuracy:
  one: "Precisão: {{.Percent}}% em {{.Count}} jogada"
  many: "Precisão: {{.Percent}}% em {{.Count}} de jogadas"
  other: "Precisão: {{.Percent}}% em {{.Count}} jogadas"
review.player:
  one: "{{.Name}}: {{.Percent}}% em {{.Count}} jogada"
  many: "{{.Name}}: {{.Percent}}% em {{.Count}} de jogadas"
  other: "{{.Name}}: {{.Percent}}% em {{.Count}} jogadas"
review.costliest: "Os erros que custaram mais caro:"
review.mistake: "Jogada {{.Move}}: foi {{.Played}}, mas era melhor {{.Better}}"
review.flawless: "Nenhum erro foi encontrado."
review.chart: "Um gráfico da força da posição ao longo da partida e os tabuleiros dos erros que custaram mais caro."
stats.chart: "Um gráfico das pontuações recentes e de quantas vezes cada peça foi a maior."
