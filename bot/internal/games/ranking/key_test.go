package ranking

import "testing"

func TestStoredKeysNameTheirLeaderboards(t *testing.T) {
	const monday = 21921 // 7 January 2030
	for key, l := range map[string]Leaderboard{
		"top/4/all/global":                      {Size: 4, Period: PeriodAll},
		"top/3/2030-01-08/chat=telegram:-900":   {Size: 3, Period: PeriodDay, Day: monday + 1, Chat: "telegram:-900"},
		"top/6/2030-W02/server=discord:77":      {Size: 6, Period: PeriodWeek, Day: monday, Chat: "discord:server:77"},
		"top/4/2030-W01/chat=web:a/b=c":         {Size: 4, Period: PeriodWeek, Day: monday - 7, Chat: "web:a/b=c"},
		"daily/21921":                           {Period: PeriodDay, Day: monday},
		"daily/2030-W02/chat=discord:server:77": {Period: PeriodWeek, Day: monday, Chat: "discord:server:77"},
		"unranked/daily/21921/chat=telegram:-9": {Period: PeriodDay, Day: monday, Chat: "telegram:-9", Hidden: true},
	} {
		if l.key() != key || parseKey(key) != l {
			t.Errorf("%+v is written %s, and %s is read as %+v", l, l.key(), key, parseKey(key))
		}
	}
}
