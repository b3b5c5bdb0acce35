package store

import "time"

// Remember keeps a key, such as the id of an event, until a [Store.Sweep] at or after the given time.
func (tx *Tx) Remember(key string, until time.Time) error {
	return tx.SetCounter(key, 0, until)
}

// Remembered reports whether a key is kept.
func (tx *Tx) Remembered(key string) (bool, error) {
	m, err := memos.get(tx, nameKey(key))
	return m != nil, err
}

// SetCounter is [Tx.Remember] with a number for the key.
func (tx *Tx) SetCounter(key string, n uint64, until time.Time) error {
	return memos.put(tx, nameKey(key), &memo{Until: until.UnixMicro(), Count: n})
}

// Counter returns the number that is kept with a key, or zero.
func (tx *Tx) Counter(key string) (uint64, error) {
	m, err := memos.get(tx, nameKey(key))
	if m == nil {
		return 0, err
	}
	return m.Count, nil
}

// PutNote is [Tx.Remember] with a text for the key. An empty text drops the key.
func (tx *Tx) PutNote(key, text string, until time.Time) error {
	if text == "" {
		return memos.delete(tx, nameKey(key))
	}
	return memos.put(tx, nameKey(key), &memo{Until: until.UnixMicro(), Note: text})
}

// Note returns the text that is kept with a key, or an empty one.
func (tx *Tx) Note(key string) (string, error) {
	m, err := memos.get(tx, nameKey(key))
	if m == nil {
		return "", err
	}
	return m.Note, nil
}
