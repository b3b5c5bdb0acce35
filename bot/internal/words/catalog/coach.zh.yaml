# What the coach says. This translation is model-made, in the terms that chat.zh.yaml lists.

percent: "{{.Percent}}%"
hint.best: "💡 最佳走法：{{.Arrow}}\n其他走法的接近程度：{{.Others}}"
hint.only: "💡 唯一的走法是 {{.Arrow}}"
review.title: "本局复盘"
review.accuracy:
  other: "共 {{.Count}} 步，准确率 {{.Percent}}%"
review.player:
  other: "{{.Name}}：{{.Count}} 步，{{.Percent}}%"
review.costliest: "损失最大的几步："
review.mistake: "第 {{.Move}} 步：走了 {{.Played}}，更好的是 {{.Better}}"
review.flawless: "没有发现失误。"
review.chart: "整局局面强弱的走势图，以及损失最大的几步的棋盘。"
stats.chart: "近期得分及各个最大方块达成次数的图表。"
