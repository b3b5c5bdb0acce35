package store

import "time"

// Remember stores a key, such as the id of an event. The first [Store.Sweep] at or after until deletes it.
func (tx *Tx) Remember(key string, until time.Time) error {
	return tx.SetCounter(key, 0, until)
}

// Remembered reports whether a key is stored.
func (tx *Tx) Remembered(key string) (bool, error) {
	m, err := memos.get(tx, nameKey(key))
	return m != nil, err
}

// SetCounter stores a number under a key. It expires as with [Tx.Remember].
func (tx *Tx) SetCounter(key string, n uint64, until time.Time) error {
	return memos.put(tx, nameKey(key), &memo{Until: until.UnixMicro(), Count: n})
}

// Counter returns the number that is stored under a key, or zero.
func (tx *Tx) Counter(key string) (uint64, error) {
	m, err := memos.get(tx, nameKey(key))
	if m == nil {
		return 0, err
	}
	return m.Count, nil
}

// PutNote stores a text under a key. It expires as with [Tx.Remember]. An empty text deletes the key.
func (tx *Tx) PutNote(key, text string, until time.Time) error {
	if text == "" {
		return memos.delete(tx, nameKey(key))
	}
	return memos.put(tx, nameKey(key), &memo{Until: until.UnixMicro(), Note: text})
}

// Note returns the text that is stored under a key, or "".
func (tx *Tx) Note(key string) (string, error) {
	m, err := memos.get(tx, nameKey(key))
	if m == nil {
		return "", err
	}
	return m.Note, nil
}
