package boltdb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"

	"go.etcd.io/bbolt"

	"chat2048/store/internal/backend"
)

const (
	checksumSize = 4
	// denseFill is how full a page is left when it splits, in buckets whose keys mostly arrive in order.
	denseFill = 0.9
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A tx is the bbolt transaction that a group of updates shares. It keeps an undo log, so that one update can fail
// without rolling back the others.
type tx struct {
	db   *DB
	bolt *bbolt.Tx
	undo []overwritten
	// indexed caches the index entries of the records that the current update has read, so that replacing a record need
	// not decode it again. bbolt never changes a value in place, so the map's key is the address of the value's first
	// byte.
	indexed map[*byte][][]backend.Key
}

// overwritten is an entry of the undo log: what a key held before a write, or nil if it did not exist.
type overwritten struct {
	bucket     *bbolt.Bucket
	key, value []byte
}

func (t *tx) bucket(index *backend.Index) *bbolt.Bucket {
	b := t.bolt.Bucket(t.db.buckets[index])
	if first := index.Columns[0].Type; first == backend.Int || first == backend.Time {
		b.FillPercent = denseFill
	}
	return b
}

// write sets a key, or deletes it if value is nil. It dirties no page if nothing changes.
func (t *tx) write(b *bbolt.Bucket, key, value []byte) error {
	old := b.Get(key)
	if (old == nil) == (value == nil) && bytes.Equal(old, value) {
		return nil
	}
	if err := set(b, key, value); err != nil {
		return err
	}
	t.undo = append(t.undo, overwritten{b, key, old})
	return nil
}

func set(b *bbolt.Bucket, key, value []byte) error {
	if value == nil {
		return b.Delete(key)
	}
	return b.Put(key, value)
}

// undoTo undoes all but the first n writes of the undo log.
func (t *tx) undoTo(n int) {
	for _, w := range slices.Backward(t.undo[n:]) {
		if err := set(w.bucket, w.key, w.value); err != nil {
			panic(err) // This key was just written, so it should not happen. The panic fails the whole commit.
		}
	}
	t.undo = t.undo[:n]
}

// Expect does nothing: a read costs no round trip.
func (*tx) Expect(*backend.Table, backend.Key) {}

// Tell sends nothing, as there is no other process.
func (t *tx) Tell(backend.News) error {
	if !t.bolt.Writable() {
		return backend.ErrReadOnly
	}
	return nil
}

// Get implements [backend.Tx].
func (t *tx) Get(table *backend.Table, key backend.Key) (record any, err error) {
	err = catchDamage(func() error {
		encoded := key.Encode()
		if value := t.bucket(table.Primary).Get(encoded); value != nil {
			record, err = decodeValue(table, encoded, value)
			if err == nil && t.indexed != nil && len(table.Indexes) > 0 {
				t.indexed[&value[0]] = entriesOf(table, key, record)
			}
		}
		return err
	})
	if err != nil {
		return nil, table.Damaged(key, err)
	}
	return record, nil
}

// Put implements [backend.Tx]. If it fails, it has changed nothing.
func (t *tx) Put(table *backend.Table, key backend.Key, record any) error {
	if !t.bolt.Writable() {
		return backend.ErrReadOnly
	}
	mark := len(t.undo)
	err := catchDamage(func() error { return t.put(table, key, record) })
	if err != nil {
		t.undoTo(mark)
	}
	if errors.Is(err, backend.ErrDamaged) {
		return table.Damaged(key, err)
	}
	return err
}

func (t *tx) put(table *backend.Table, key backend.Key, record any) (err error) {
	records, encoded := t.bucket(table.Primary), key.Encode()
	var value []byte
	if record != nil {
		value, err = encodeValue(encoded, record)
		if err != nil {
			return err
		}
	}
	if len(table.Indexes) == 0 {
		return t.write(records, encoded, value)
	}
	before, err := t.storedEntries(table, key, encoded)
	if err != nil {
		return err
	}
	after := entriesOf(table, key, record)
	for i, index := range table.Indexes {
		removed, added := backend.Changes(before[i], after[i])
		if err := errors.Join(t.writeEntries(index, encodeAll(removed), nil), t.writeEntries(index, encodeAll(added), []byte{})); err != nil {
			return err
		}
	}
	return t.write(records, encoded, value)
}

// entriesOf returns a record's entries in each of its table's indexes.
func entriesOf(table *backend.Table, key backend.Key, record any) [][]backend.Key {
	entries := make([][]backend.Key, len(table.Indexes))
	for i, index := range table.Indexes {
		entries[i] = index.Entries(key, record)
	}
	return entries
}

// storedEntries returns the index entries of the record that is now stored under a key. If that record is damaged,
// storedEntries purges its entries and returns empty lists.
func (t *tx) storedEntries(table *backend.Table, key backend.Key, encoded []byte) ([][]backend.Key, error) {
	value := t.bucket(table.Primary).Get(encoded)
	if value == nil {
		return entriesOf(table, key, nil), nil
	}
	if len(value) > 0 && t.indexed[&value[0]] != nil {
		return t.indexed[&value[0]], nil
	}
	old, err := t.Get(table, key)
	if err != nil {
		err = t.purge(table, encoded)
	}
	return entriesOf(table, key, old), err
}

func encodeAll(entries []backend.Key) (encoded []string) {
	for _, entry := range entries {
		encoded = append(encoded, string(entry.Encode()))
	}
	return encoded
}

func (t *tx) writeEntries(index *backend.Index, entries []string, value []byte) error {
	for _, entry := range entries {
		if err := t.write(t.bucket(index), []byte(entry), value); err != nil {
			return err
		}
	}
	return nil
}

// purge removes the index entries of a damaged record. They cannot be computed from the record, so it searches the
// whole of each index.
func (t *tx) purge(table *backend.Table, encodedKey []byte) error {
	for _, index := range table.Indexes {
		var stale []string
		for at := range t.walk(index, nil) {
			if entry, err := index.Decode(at.key); err == nil && bytes.Equal(index.KeyOf(entry).Encode(), encodedKey) {
				stale = append(stale, string(at.key))
			}
		}
		if err := t.writeEntries(index, stale, nil); err != nil {
			return err
		}
	}
	return nil
}

// encodeValue returns the bytes that are stored for a record: a checksum, and then the record in CBOR.
func encodeValue(key []byte, record any) ([]byte, error) {
	data, err := backend.Marshal(record)
	if err != nil {
		return nil, err
	}
	value := make([]byte, 0, checksumSize+len(data))
	return append(binary.BigEndian.AppendUint32(value, checksum(key, data)), data...), nil
}

func decodeValue(table *backend.Table, key, value []byte) (any, error) {
	if len(value) < checksumSize || binary.BigEndian.Uint32(value) != checksum(key, value[checksumSize:]) {
		return nil, errors.New("its checksum is wrong")
	}
	return table.Unmarshal(value[checksumSize:])
}

// checksum covers the key too, so that a record under the wrong key counts as damaged.
func checksum(key, data []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, data)
}
