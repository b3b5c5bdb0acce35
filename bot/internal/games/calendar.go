package games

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
	shortestDay = 12 * time.Hour
	// zoneSlack is by how many days a change of time zone can put off the end of one.
	zoneSlack    = 2
	calendarNote = "calendar"
)

// A calendar says when each day ends: at midnight in its zone, except around the day on which the
// zone was chosen. That day keeps at least the time that it had, so the day never goes back.
type calendar struct {
	Zone string `json:"zone"`
	// Chosen is the day on which the zone was chosen, or zero. It then had this Start and End.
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

// KeepTimeIn has the days turn at midnight in a zone. Call it before any play. Until then they do so in UTC.
func (s *Service) KeepTimeIn(ctx context.Context, zone *time.Location) error {
	zone = cmp.Or(zone, time.UTC)
	var used bool
	err := s.View(ctx, func(tx *Tx) {
		chats, err := tx.db.Chats("", 1)
		tx.checkRead(err)
		used = len(chats) > 0
	})
	if err != nil {
		return err
	}
	return s.Update(ctx, func(tx *Tx) {
		c := tx.storedCalendar()
		// Only a wrong clock can have chosen the zone on a day that is yet to come.
		if today := c.dayOf(tx.Now); c.Zone != zone.String() || c.Chosen > today+1 {
			if c = (&calendar{zone.String(), today, c.endOf(today - 1), c.endOf(today), zone}); !used {
				c.Chosen = 0
			}
			text, err := json.Marshal(c)
			tx.check(cmp.Or(err, tx.db.PutNote(calendarNote, string(text), forEver())))
		}
		c.location = zone
		tx.OnCommit(func(*Records) { s.calendar.Store(c) })
	})
}

func (tx *Tx) storedCalendar() *calendar {
	c := utcCalendar()
	text, err := tx.db.Note(calendarNote)
	if tx.checkRead(err); json.Unmarshal([]byte(text), c) == nil {
		if zone, err := time.LoadLocation(c.Zone); err == nil {
			c.location = zone
		}
	}
	return c
}

// forEver is the expiry of a note that stays.
func forEver() time.Time { return time.Date(9000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// Today is the day of the transaction.
func (tx *Tx) Today() store.Day { return tx.dayOf(tx.Now) }

// EndOf returns when a day ends.
func (tx *Tx) EndOf(d store.Day) time.Time { return tx.service.calendar.Load().endOf(d) }

func (tx *Tx) dayOf(t time.Time) store.Day { return tx.service.calendar.Load().dayOf(t) }

// Local returns a time in the zone whose midnight turns the day.
func (tx *Tx) Local(t time.Time) time.Time { return t.In(tx.service.calendar.Load().location) }

func dateOf(d store.Day) time.Time {
	return time.Date(1970, time.January, int(d)+1, 0, 0, 0, 0, time.UTC)
}

// Date writes a day as 2006-01-02.
func Date(d store.Day) string { return dateOf(d).Format(time.DateOnly) }

// mondayOf returns the first day of a day's week.
func mondayOf(d store.Day) store.Day { return d - store.Day(dateOf(d).Weekday()+6)%7 }
