package boltdb

import "os"

// initialMapping is zero because Windows enlarges a file to the size of its mapping.
const initialMapping = 0

// syncDir does nothing: Windows cannot sync a directory.
func syncDir(string) error { return nil }

// abandon releases a file that bbolt panicked while opening.
func abandon(file *os.File) { _ = file.Close() }
