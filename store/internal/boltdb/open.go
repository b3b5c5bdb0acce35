package boltdb

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"chat2048/store/internal/backend"
)

// Options say which file to open, and what it holds.
type Options struct {
	Path string
	// Format is the version that a new file is given, and the newest that is accepted.
	Format int
	Tables []*backend.Table
	// Create makes the file, and its directory, if there is none.
	Create   bool
	ReadOnly bool
	// OnCommit, if set, is told of each commit and of how many updates it held.
	OnCommit func(took time.Duration, writes int)
}

const (
	metaBucket = "chat2048"
	formatKey  = "format"
	// lockWait lets a process that is exiting release the file.
	lockWait = 250 * time.Millisecond
	// growthStep is how much the file grows at a time.
	growthStep = 1 << 20
)

// Open opens a store file. If it refuses the file, it changes nothing in it.
func Open(o Options) (*DB, error) {
	db := &DB{options: o}
	if err := db.open(); err != nil {
		return nil, fmt.Errorf("open %s: %w", o.Path, err)
	}
	return db, nil
}

// useFormat sets the file's format, and lists the buckets that a file of that format has.
func (db *DB) useFormat(format int) {
	db.format, db.buckets = format, map[*backend.Index][]byte{}
	for _, t := range db.options.Tables {
		if t.Since > format {
			continue
		}
		db.buckets[t.Primary] = []byte(t.Name)
		for _, index := range t.Indexes {
			if index.Columns[0].Since <= format {
				db.buckets[index] = []byte(t.Name + "." + index.Name)
			}
		}
	}
}

func (db *DB) open() error {
	path := db.options.Path
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && db.options.Create {
		if err := db.create(); err != nil {
			return err
		}
		info, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fs.ErrNotExist
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return backend.Unusable(errors.New("it is not a file"))
	case info.Size() == 0:
		// bbolt would turn an empty file into a new database, which would hide that the data is lost.
		return fmt.Errorf("%w: the file is empty; restore a backup, or delete it to start afresh", backend.ErrDamaged)
	}
	// bbolt may change a file as it opens it for writing. So the file is first inspected read-only.
	db.bolt, _, err = openBolt(path, true)
	if err != nil {
		return err
	}
	if err := catchDamage(func() error { return db.bolt.View(db.inspect) }); err != nil {
		return errors.Join(err, db.bolt.Close())
	}
	if db.options.ReadOnly {
		return nil
	}
	db.pageSize = int64(db.bolt.Info().PageSize)
	if err := db.bolt.Close(); err != nil {
		return err
	}
	db.bolt, db.file, err = openBolt(path, false)
	return err
}

// openBolt opens a file with bbolt, and translates its failures into the errors of package backend.
func openBolt(path string, readOnly bool) (db *bbolt.DB, file *os.File, err error) {
	options := &bbolt.Options{
		Timeout:      lockWait,
		ReadOnly:     readOnly,
		NoStatistics: true,
		FreelistType: bbolt.FreelistArrayType,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	}
	if !readOnly {
		options.InitialMmapSize = initialMapping
	}
	err = catchDamage(func() error {
		db, err = bbolt.Open(path, 0o600, options)
		return err
	})
	switch {
	case err == nil:
		db.AllocSize = growthStep
		return db, file, nil
	case errors.Is(err, berrors.ErrTimeout):
		return nil, nil, fmt.Errorf("the file is locked: %w", backend.ErrLocked)
	case errors.Is(err, backend.ErrDamaged):
		abandon(file)
		return nil, nil, err
	case readOnly && file != nil:
		return nil, nil, fmt.Errorf("%w, or this is not a chat2048 store: %w", backend.ErrDamaged, err)
	}
	return nil, nil, err
}

// inspect refuses a file that is cut short, belongs to another program or is of a newer format.
func (db *DB) inspect(t *bbolt.Tx) error {
	info, err := os.Stat(db.options.Path)
	if err != nil {
		return err
	}
	if info.Size() < t.Size() {
		return fmt.Errorf("%w: the file is truncated to %d of its %d bytes; restore a backup", backend.ErrDamaged, info.Size(), t.Size())
	}
	meta := t.Bucket([]byte(metaBucket))
	if meta == nil {
		return backend.Unusable(errors.New("this is not a chat2048 store, but another program's database"))
	}
	switch format, err := strconv.Atoi(string(meta.Get([]byte(formatKey)))); {
	case err != nil || format < 1:
		return fmt.Errorf("%w: its format version cannot be read", backend.ErrDamaged)
	case format > db.options.Format:
		return backend.Unusable(fmt.Errorf("the file has format %d, which is newer than this release's %d; upgrade chat2048", format, db.options.Format))
	default:
		db.useFormat(format)
	}
	for _, name := range db.buckets {
		if t.Bucket(name) == nil {
			return fmt.Errorf("%w: it has no bucket %q", backend.ErrDamaged, name)
		}
	}
	return nil
}

// create builds a new file as a draft, so that a crash never leaves half a store.
func (db *DB) create() error {
	path := db.options.Path
	draft, err := DraftBeside(path)
	if err != nil {
		return err
	}
	defer Discard(draft)
	fresh, _, err := openBolt(draft, false)
	if err != nil {
		return err
	}
	if err := errors.Join(fresh.Update(db.createBuckets), fresh.Close()); err != nil {
		return err
	}
	// Another process may be creating the file too. A hard link fails if that process was first, whereas a rename
	// would replace its file. The rename is only for file systems without hard links.
	if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
		return Publish(draft, path)
	}
	return syncDir(filepath.Dir(path))
}

// createBuckets adds the buckets that the file lacks, and sets its format to options.Format.
func (db *DB) createBuckets(t *bbolt.Tx) error {
	db.useFormat(db.options.Format)
	for _, name := range db.buckets {
		if _, err := t.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	meta, err := t.CreateBucketIfNotExists([]byte(metaBucket))
	if err != nil {
		return err
	}
	return meta.Put([]byte(formatKey), []byte(strconv.Itoa(db.options.Format)))
}

// Upgrade copies the file to the backup path, and then adds the empty buckets of the newer format in one commit.
// Nothing else may be using the DB. If Upgrade fails, the caller must close the DB.
func (db *DB) Upgrade(backup string) error {
	draft, err := DraftBeside(backup)
	if err != nil {
		return err
	}
	defer Discard(draft)
	if err := db.copyFile(draft); err != nil {
		return err
	}
	if err := Publish(draft, backup); err != nil {
		return err
	}
	return catchDamage(func() error { return db.bolt.Update(db.createBuckets) })
}
