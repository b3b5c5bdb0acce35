package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"chat2048/store"
)

const (
	dayLength = 24 * time.Hour
	// shortestDay keeps a change of time zone from skipping a day, which would break every streak.
	shortestDay  = 12 * time.Hour
	calendarNote = "calendar"
)

// A calendar says when each day ends: at midnight in its zone. When the operator changes the zone,
// the day of the change still ends no earlier than it would have, so the date never goes backwards.
type calendar struct {
	Zone string `json:"zone"`
	// Chosen is the day on which the zone was changed, or zero. Start and End are that day's bounds in the old zone.
	Chosen store.Day `json:"chosen"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`

	location *time.Location
}

func utcCalendar() *calendar { return &calendar{Zone: "UTC", location: time.UTC} }

func (c *calendar) endOf(d store.Day) time.Time {
	end := time.Date(1970, time.January, int(d)+2, 0, 0, 0, 0, c.location)
	if end.Hour() == 23 { // summer time has skipped this midnight
		end = end.Add(time.Hour)
	}
	switch since := d - c.Chosen; {
	case c.Chosen == 0:
	case since < 0:
		return c.Start.Add(time.Duration(since+1) * dayLength)
	case end.Before(c.End.Add(time.Duration(since) * shortestDay)):
		return c.End.Add(time.Duration(since) * shortestDay)
	}
	return end.UTC()
}

func (c *calendar) dayOf(t time.Time) store.Day {
	d := store.Day(t.Unix() / int64(dayLength.Seconds()))
	for !t.Before(c.endOf(d)) {
		d++
	}
	for t.Before(c.endOf(d - 1)) {
		d--
	}
	return d
}

// SetTimeZone makes days start at midnight in a zone, in place of UTC. Call it before any play.
func (l *Ledger) SetTimeZone(ctx context.Context, zone *time.Location) error {
	zone = cmp.Or(zone, time.UTC)
	var used bool
	err := l.View(ctx, func(tx *Tx) {
		chats, err := tx.DB.Chats("", 1)
		tx.CheckRead(err)
		used = len(chats) > 0
	})
	if err != nil {
		return err
	}
	return l.Update(ctx, func(tx *Tx) {
		c := tx.storedCalendar()
		// Only a wrong clock can have chosen the zone on a day that is yet to come.
		if today := c.dayOf(tx.Now); c.Zone != zone.String() || c.Chosen > today+1 {
			c = &calendar{zone.String(), today, c.endOf(today - 1), c.endOf(today), zone}
			if !used { // a new store has no earlier days to respect
				c.Chosen = 0
			}
			text, err := json.Marshal(c)
			tx.Check(cmp.Or(err, tx.DB.PutNote(calendarNote, string(text), Forever())))
		}
		c.location = zone
		tx.OnCommit(func(*Records) { l.calendar.Store(c) })
	})
}

func (tx *Tx) storedCalendar() *calendar {
	c := utcCalendar()
	text, err := tx.DB.Note(calendarNote)
	tx.CheckRead(err)
	if json.Unmarshal([]byte(text), c) == nil {
		if zone, err := time.LoadLocation(c.Zone); err == nil {
			c.location = zone
		}
	}
	return c
}

// Today is the day of the transaction.
func (tx *Tx) Today() store.Day { return tx.DayOf(tx.Now) }

// EndOf returns when a day ends.
func (tx *Tx) EndOf(d store.Day) time.Time { return tx.Ledger.calendar.Load().endOf(d) }

// DayOf returns the day that a time falls on.
func (tx *Tx) DayOf(t time.Time) store.Day { return tx.Ledger.calendar.Load().dayOf(t) }

// Local returns a time in the zone whose midnight starts the day.
func (tx *Tx) Local(t time.Time) time.Time { return t.In(tx.Ledger.calendar.Load().location) }
