package solver

// An Ending says how a game was lost. It is zero for a game that has a move left.
type Ending struct {
	Cause Cause
	// Move is the number of the mistake, for [LostByMistake]. For the other causes it is
	// that of the first of the closing moves by which they were judged.
	Move int
}

// A Cause is what did the most to end a game. Later releases may add causes.
type Cause uint8

// The causes. The first that holds is given.
const (
	// LostByMistake is one of [Report.Mistakes] that came late and cost much.
	LostByMistake Cause = iota + 1
	// LostForRoom is a board that had little play left in it, whatever was done.
	LostForRoom
	// LostBySlips is closing moves that together cost much.
	LostBySlips
	// LostByTiles is a sound position, played soundly, on which the new tiles fell badly.
	LostByTiles
)

const (
	closingMoves = 20
	// fatalCost is what one move, or the closing ones together, must give away to be blamed.
	fatalCost = 0.15
	// spent is the strength of a board that has little play left.
	spent = 0.2
)

func (st study) ending(mistakes []Mistake) Ending {
	if len(st.turns) == 0 || !st.last.Stuck(st.rules) {
		return Ending{}
	}
	first := max(len(st.turns)-closingMoves, 0)
	var worst Mistake
	for _, m := range mistakes {
		if m.Move > first && m.Cost > worst.Cost {
			worst = m
		}
	}
	var slipped float64
	for i, a := range st.analyses[first:] {
		slipped += a.share(a.loss(st.turns[first+i].Played))
	}
	opening := st.analyses[first]
	switch strength := opening.share(opening.values.Best()); {
	case worst.Cost >= fatalCost:
		return Ending{LostByMistake, worst.Move}
	case strength < spent:
		return Ending{LostForRoom, first + 1}
	case slipped >= fatalCost*strength:
		return Ending{LostBySlips, first + 1}
	}
	return Ending{LostByTiles, first + 1}
}
