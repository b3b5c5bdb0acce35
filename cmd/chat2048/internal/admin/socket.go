package admin

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
)

// longestAddress is the longest socket path that every system takes: macOS has 104 bytes, with the final zero.
const longestAddress = 103

func socketPath(storeFile string) string { return storeFile + ".sock" }

// listen opens an owner-only socket, in place of any stale one. It binds inside scratch,
// a private directory, so that nobody else can connect before the mode is set.
func listen(socket, scratch string) (net.Listener, error) {
	if info, err := os.Lstat(socket); err == nil && info.Mode()&fs.ModeSocket == 0 {
		return nil, fmt.Errorf("%s is in the way, and is not a socket", socket)
	}
	if runtime.GOOS == "windows" { // which has no modes: the socket inherits its directory's access list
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
	if err = os.Chmod(bound, 0o600); err == nil {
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

// shorten returns a name for path that fits in a socket's address with spare bytes
// to go. It is a temporary link if need be, and is good until release is called.
func shorten(path string, spare int) (short string, release func(), err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", nil, err
	}
	if len(path)+spare <= longestAddress {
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
