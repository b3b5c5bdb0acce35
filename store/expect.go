package store

// Reads names the records that a transaction is about to read or write. Of a seat or a member, only
// the fields that identify it matter. Empty ids are ignored.
type Reads struct {
	Games      []GameID
	Players    []PlayerID
	Chats      []ChatID
	Matches    []MatchID
	Seats      []Seat
	Members    []Member
	Remembered []string
	// CreditsIn and VotesIn name a game, and ask for the credit or the vote of each of Players in it.
	CreditsIn, VotesIn GameID
}

// Expect prefetches records. PostgreSQL then locks and reads them all in the round trip of the next
// read. It changes no result, and may be called any number of times.
func (tx *Tx) Expect(r Reads) {
	expectAll(tx, games, r.Games, idKey)
	expectAll(tx, players, r.Players, nameKey)
	expectAll(tx, chats, r.Chats, nameKey)
	expectAll(tx, matches, r.Matches, idKey)
	expectAll(tx, memos, r.Remembered, nameKey)
	expectAll(tx, seats, r.Seats, func(s Seat) key { return seatKey(s.Place, s.Player) })
	expectAll(tx, members, r.Members, func(m Member) key { return memberKey(m.Chat, m.Player) })
	if r.CreditsIn != 0 {
		expectAll(tx, credits, r.Players, func(p PlayerID) key { return crowdKey(r.CreditsIn, p) })
	}
	if r.VotesIn != 0 {
		expectAll(tx, votes, r.Players, func(p PlayerID) key { return crowdKey(r.VotesIn, p) })
	}
}

func expectAll[R any, ID comparable](tx *Tx, t table[R], ids []ID, keyOf func(ID) key) {
	var none ID
	for _, id := range ids {
		if id != none {
			t.expect(tx, keyOf(id))
		}
	}
}
