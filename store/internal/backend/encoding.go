package backend

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/fxamacker/cbor/v2"
)

const (
	signBit = 1 << 63
	// An encoded text ends with the byte textEnd. Within the text, the bytes 0 and 1 are written as escape followed
	// by 1 and 2.
	textEnd = 0
	escape  = 1
)

// Encode returns bytes that sort in the same order as the keys. The encoding of a key's first columns is a prefix of
// the encoding of the whole key.
func (k Key) Encode() []byte {
	data := make([]byte, 0, 64)
	for _, value := range k {
		switch v := value.(type) {
		case string:
			data = append(AppendEscaped(data, v), textEnd)
		case int64:
			data = appendInt(data, v)
		case time.Time:
			data = appendInt(data, v.UnixMicro())
		case bool:
			data, _ = binary.Append(data, binary.BigEndian, v) // one byte, 0 or 1; it cannot fail
		default:
			panic(fmt.Sprintf("a key cannot hold a %T", value))
		}
	}
	return data
}

func appendInt(data []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(data, uint64(n)^signBit)
}

// AppendEscaped appends the text in a form that has no zero byte and sorts in the same way.
func AppendEscaped(data []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c <= escape {
			data = append(data, escape, c+1)
		} else {
			data = append(data, c)
		}
	}
	return data
}

// Unescape undoes [AppendEscaped].
func Unescape(data []byte) string {
	text := make([]byte, 0, len(data))
	for i := 0; i < len(data); i++ {
		c := data[i]
		if c == escape && i+1 < len(data) {
			i++
			c = data[i] - 1
		}
		text = append(text, c)
	}
	return string(text)
}

var errMalformedKey = errors.New("a key is malformed")

// Decode reads an entry of this index from the bytes that [Key.Encode] wrote.
func (x *Index) Decode(data []byte) (Key, error) {
	entry := make(Key, len(x.Columns))
	for i, c := range x.Columns {
		var size int
		entry[i], size = decodeValue(c.Type, data)
		if size == 0 {
			return nil, errMalformedKey
		}
		data = data[size:]
	}
	if len(data) > 0 {
		return nil, errMalformedKey
	}
	return entry, nil
}

// decodeValue reads one value from the start of data, and returns it with its size in bytes. The size is zero if the
// data is malformed.
func decodeValue(t Type, data []byte) (value any, size int) {
	switch {
	case t == Text || t == Texts:
		if end := bytes.IndexByte(data, textEnd); end >= 0 {
			return Unescape(data[:end]), end + 1
		}
	case t == Flag && len(data) >= 1:
		return data[0] == 1, 1
	case len(data) >= 8:
		n := int64(binary.BigEndian.Uint64(data) ^ signBit)
		if t == Time {
			return time.UnixMicro(n).UTC(), 8
		}
		return n, 8
	}
	return nil, 0
}

var (
	encoding = must(cbor.EncOptions{Time: cbor.TimeRFC3339NanoUTC}.EncMode())
	// Invalid UTF-8 is accepted, because a player's name is stored as the platform sent it.
	decoding = must(cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode())
)

func must[Mode any](mode Mode, err error) Mode {
	if err != nil {
		panic(err)
	}
	return mode
}

// Marshal returns a record as CBOR. Equal records give equal bytes.
func Marshal(record any) ([]byte, error) { return encoding.Marshal(record) }

// Unmarshal reads what [Marshal] wrote into a new record, whose times are in UTC.
func (t *Table) Unmarshal(data []byte) (any, error) {
	record := t.New()
	if err := decoding.Unmarshal(data, record); err != nil {
		return nil, err
	}
	return record, nil
}
