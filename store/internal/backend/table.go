package backend

import (
	"fmt"
	"slices"
	"strings"
)

// A Type is the kind of value that a column holds.
type Type uint8

// The types, each with the Go type of its values.
const (
	Text  Type = iota // string, ordered byte by byte
	Int               // int64
	Time              // time.Time, ordered to the microsecond
	Flag              // bool
	Texts             // []string; an index has an entry for each string, and must start with this column
)

// A Column is a part of a table's key, or a value that is computed from each record.
type Column struct {
	Name string
	Type Type
	// Of computes the value from a record, and returns nil if the record has no value. A key column has no Of function.
	Of func(record any) any
	// Lock, if set, names a family of locks that has one lock for each value of the column. Tables that name the same
	// family share those locks, so one lock can cover a game and all its parts. A record is covered by the first column
	// of its key that has a Lock. If no column has a Lock, the record has a lock of its own.
	Lock string
	// Since is the format that added the column, and any index that starts with it.
	Since int
}

// A Key holds the values of some columns.
type Key []any

// String joins the values, for a message.
func (k Key) String() string {
	parts := make([]string, len(k))
	for i, v := range k {
		parts[i] = fmt.Sprintf("%#v", v)
	}
	return strings.Join(parts, " ")
}

// A Table describes one kind of record. It never changes after [Define].
type Table struct {
	Name string
	// Since is the format that added the table.
	Since   int
	Key     []Column
	Columns []Column
	// MostlyRead says that many updates read the same record, and few of them write it.
	MostlyRead bool
	// Expiry names the index, if any, on the time at which a record may be dropped.
	Expiry string
	// New returns a pointer to an empty record.
	New func() any
	// Seed, if set, returns the bytes within a record that its JSON leaves out.
	Seed func(record any) []byte

	// Field is set only in a table from [Table.Part]. It is the JSON name of the field to read.
	Field string

	// Primary orders the records by their key. Indexes holds the other orders.
	Primary *Index
	Indexes []*Index
}

// An Index orders a table's records. It leaves out the records that have no value in one of its columns.
type Index struct {
	// Name is the name of the first column. It is empty for a table's Primary.
	Name string
	// Columns lists the index's declared columns, and then the rest of the table's key.
	Columns []Column
	// inKey gives each column's position in the table's key, or -1 if it is not in the key.
	inKey   []int
	keySize int
}

// Define completes a table with its indexes, each given as a list of column names.
func Define(t Table, indexes ...[]string) *Table {
	t.Primary = t.newIndex(nil)
	for _, names := range indexes {
		index := t.newIndex(names)
		index.Name = names[0]
		t.Indexes = append(t.Indexes, index)
	}
	return &t
}

func (t *Table) newIndex(names []string) *Index {
	for _, c := range t.Key {
		if !slices.Contains(names, c.Name) {
			names = append(names, c.Name)
		}
	}
	all := slices.Concat(t.Key, t.Columns)
	index := &Index{keySize: len(t.Key)}
	for _, name := range names {
		at := slices.IndexFunc(all, func(c Column) bool { return c.Name == name })
		index.Columns = append(index.Columns, all[at])
		if at >= len(t.Key) {
			at = -1
		}
		index.inKey = append(index.inKey, at)
	}
	return index
}

// Part returns a read-only version of the table that fetches a single field of each record. newRecord must return a
// struct with just that field.
func (t *Table) Part(field string, newRecord func() any) *Table {
	return &Table{Name: t.Name, Key: t.Key, Primary: t.Primary, Field: field, New: newRecord}
}

// Index returns the index of that name, or Primary if there is none.
func (t *Table) Index(name string) *Index {
	for _, index := range t.Indexes {
		if index.Name == name {
			return index
		}
	}
	return t.Primary
}

// Damaged returns the error for a record that cannot be used.
func (t *Table) Damaged(key Key, cause any) error {
	if key == nil {
		return fmt.Errorf("%w: %s: %v", ErrDamaged, t.Name, cause)
	}
	return fmt.Errorf("%w: %s %v: %v", ErrDamaged, t.Name, key, cause)
}

// Entries returns a record's entries in the index. A nil record has none.
func (x *Index) Entries(key Key, record any) []Key {
	if record == nil {
		return nil
	}
	entry := make(Key, len(x.Columns))
	for i, c := range x.Columns {
		if at := x.inKey[i]; at >= 0 {
			entry[i] = key[at]
			continue
		}
		entry[i] = c.Of(record)
		if entry[i] == nil {
			return nil
		}
	}
	texts, several := entry[0].([]string)
	if !several {
		return []Key{entry}
	}
	entries := make([]Key, len(texts))
	for i, text := range texts {
		entries[i] = append(Key{text}, entry[1:]...)
	}
	return entries
}

// KeyOf returns the key of the record that an index entry points to.
func (x *Index) KeyOf(entry Key) Key {
	key := make(Key, x.keySize)
	for i, at := range x.inKey {
		if at >= 0 {
			key[at] = entry[i]
		}
	}
	return key
}

// Changes compares a record's index entries before and after a write, and returns the entries to remove and to add.
func Changes(before, after []Key) (removed, added []Key) {
	// This is only a fast path. Two time.Time values for the same instant can differ here, but they encode equally below.
	if slices.EqualFunc(before, after, slices.Equal) {
		return nil, nil
	}
	return without(before, after), without(after, before)
}

func without(all, others []Key) (rest []Key) {
	encoded := make(map[string]bool, len(others))
	for _, k := range others {
		encoded[string(k.Encode())] = true
	}
	for _, k := range all {
		if !encoded[string(k.Encode())] {
			rest = append(rest, k)
		}
	}
	return rest
}
