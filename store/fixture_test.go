package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of the present format anew")

// erasedInFixture is a player whose deletion the fixtures remember, from format 3 on.
const erasedInFixture PlayerID = "telegram:303"

func fixture(format int, extension string) string {
	return fmt.Sprintf("testdata/format-%d.%s", format, extension)
}

func fixtureFile(t *testing.T, format int) Options {
	o := newFile(t)
	packed := got(gzip.NewReader(bytes.NewReader(got(os.ReadFile(fixture(format, "db.gz"))))))
	ok(t, os.WriteFile(o.Path, got(io.ReadAll(packed)), 0o600))
	return o
}

func fixtureExport(format int) string {
	// A checkout on Windows may have changed the line ends.
	return string(bytes.ReplaceAll(got(os.ReadFile(fixture(format, "json"))), []byte("\r"), nil))
}

// sameJSON compares two documents, whatever the order of their fields.
func sameJSON(t *testing.T, what, got, want string) {
	t.Helper()
	parse := func(text string) (value any) {
		d := json.NewDecoder(strings.NewReader(text))
		d.UseNumber()
		ok(t, d.Decode(&value))
		return value
	}
	equal(t, what, parse(got), parse(want))
}

func TestEveryFormatOpensWhole(t *testing.T) {
	if *writeFixture {
		makeFixture(t)
	}
	for format := 1; format <= FormatVersion; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) {
			s := open(t, fixtureFile(t, format))
			sameJSON(t, "export", export(t, s, ""), fixtureExport(format))
			equal(t, "secret", s.Secret(), [32]byte{1, 2, 3})
			update(t, s, func(tx *Tx) {
				equal(t, "remembered", got(tx.Remembered("event")), true)
				must(tx.PutGame(play(tx, got(tx.Game(10)), 70)))
			})
			equal(t, "a deletion is remembered", got(s.deletions(t.Context())).when(erasedInFixture) != 0, format >= 3)
			sound(t, s)
		})
	}
}

func makeFixture(t *testing.T) {
	o := newFile(t)
	s := open(t, o)
	populate(t, s)
	update(t, s, func(tx *Tx) {
		newFullSet("é", time.UTC).put(tx)
		shared := got(tx.Game(1))
		joinAndMove(tx, shared, bob, ann)
		must(tx.PutGame(shared), tx.SetCounter("page", 7, noon), tx.PutNote("note", "é", noon))
		must(secrets.put(tx, secretKey(), &secret{Value: [32]byte{1, 2, 3}, Format: FormatVersion}))
		must(tx.ErasePlayer(erasedInFixture))
	})
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	got(w.Write(got(os.ReadFile(o.Path))))
	ok(t, w.Close(),
		os.WriteFile(fixture(FormatVersion, "db.gz"), packed.Bytes(), 0o644),
		os.WriteFile(fixture(FormatVersion, "json"), []byte(export(t, s, "")), 0o644))
}
