package admin

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

// maxSocketPath is the longest socket path that every system accepts. macOS has 104 bytes, including the final zero.
const maxSocketPath = 103

func socketPath(storeFile string) string { return storeFile + ".sock" }

// listen opens a socket that only its owner can use, and replaces any stale one. It creates the socket in scratch, a
// private directory, and moves it into place afterwards. So nobody else can connect before its mode is set.
func listen(socket, scratch string) (net.Listener, error) {
	if info, err := os.Lstat(socket); err == nil && info.Mode()&fs.ModeSocket == 0 {
		return nil, fmt.Errorf("%s is in the way, and is not a socket", socket)
	}
	if runtime.GOOS == "windows" { // Windows has no file modes: the socket inherits its directory's access list.
		os.Remove(socket)
		return net.Listen("unix", socket)
	}
	const name = "socket"
	dir, release, err := shorten(scratch, len("/"+name))
	if err != nil {
		return nil, err
	}
	defer release()
	l, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, name)})
	if err != nil {
		return nil, err
	}
	l.SetUnlinkOnClose(false)
	bound := filepath.Join(scratch, name)
	err = os.Chmod(bound, 0o600)
	if err == nil {
		err = os.Rename(bound, socket)
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func dial(socket string) (net.Conn, error) {
	address, release, err := shorten(socket, 0)
	if err != nil {
		return nil, err
	}
	defer release()
	return net.Dial("unix", address)
}

// shorten returns a name for path that is short enough for a socket's address, even with spare more bytes appended.
// For a long path that is a temporary symbolic link, which release removes.
func shorten(path string, spare int) (short string, release func(), err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return "", nil, err
	}
	if len(path)+spare <= maxSocketPath {
		return path, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "chat2048")
	if err != nil {
		return "", nil, err
	}
	short, release = filepath.Join(dir, "l"), func() { os.RemoveAll(dir) }
	if err := os.Symlink(path, short); err != nil {
		release()
		return "", nil, err
	}
	return short, release, nil
}
