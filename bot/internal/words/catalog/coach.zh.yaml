# What the coach says. This translation is model-made, in the terms that chat.zh.yaml lists.

percent: "{{.Percent}}%"

hint.best: "💡 最佳走法：{{.Arrow}}"
hint.only: "💡 唯一的走法是 {{.Arrow}}"
hint.alike: "{{.Arrows}} 相差无几。"
hint.others: "其他走法的接近程度：{{.Others}}"

flaw.end: "{{.Worse}} 之后无论出现什么方块，游戏都会结束。"
flaw.risk: "{{.Worse}} 有 {{.Figure}}% 的概率立即结束游戏，{{.Better}} 为 {{.Instead}}%。"
flaw.risk_next: "{{.Worse}} 有 {{.Figure}}% 的概率在两步内结束游戏，{{.Better}} 为 {{.Instead}}%。"
flaw.corner: "{{.Worse}} 会让 {{.Tile}} 离开角落。"
flaw.pair: "{{.Worse}} 会拆开两个 {{.Tile}}，而 {{.Better}} 能合并它们。"
flaw.wall: "{{.Worse}} 会把一个 {{.Tile}} 困在大方块之间。"
flaw.crowd: "{{.Worse}} 只留下 {{.Figure}} 个空格，{{.Better}} 留下 {{.Instead}} 个。"

review.title:
  other: "本局复盘：共 {{.Count}} 步"
review.ratings: "技术 {{.Skill}} · 运气 {{.Luck}}"
review.player:
  other: "{{.Name}}：{{.Count}} 步，技术 {{.Skill}}"
review.flawless: "没有哪一步造成明显损失。"
review.scales: "技术 0 相当于随机走，99 是教练的水平。运气 50 为平均。"
review.chart: "图表显示每一步的局面强度：100 为新开局，0 为输局。"
review.boards: "下方是每次失误前的棋盘。"

ending.last_move: "本局输在最后一步，当时有更好的走法。"
ending.mistake: "第 {{.Move}} 步的失误是转折点，游戏在第 {{.Last}} 步结束。"
ending.room: "棋盘空间耗尽：到第 {{.Move}} 步时，即使走得最好也难以持久。"
ending.slips: "从第 {{.Move}} 步起，几步欠佳的走法累积成了败局。"
ending.tiles: "本局输在新方块不利：从第 {{.Move}} 步起，走法几乎没有损失。"

mistake.move: "第 {{.Move}} 步：走了 {{.Worse}}，更好的是 {{.Better}}"
mistake.all: "这一步葬送了整局。"
mistake.length: "平均会使剩余对局缩短 {{.Percent}}%。"
mistake.strength: "局面因此减弱约 {{.Percent}}%。"

coach.score: "教练在不预知方块的情况下，同一局得了 {{.Score}} 分。"
stats.skill:
  other: "最近 {{.Count}} 局复盘的技术：{{.Skill}}"
stats.chart: "{{.Size}} 近期得分的图表，按先后顺序排列。"

# These are drawn in pictures. A new character may have to be added to the fonts in render/internal/canvas.
chart.scores: "近期得分"
chart.games: "对局（从早到晚）"
chart.score: "得分"
chart.strength: "局面强度"
chart.move: "步数"
