//go:build unix

package store

import (
	"errors"
	"io"
	"syscall"
)

// A file is an open regular file. It is a bare descriptor because the first
// os.OpenFile sets up the network poller, which a hook has no use for.
type file struct {
	fd   int
	path string
	// size is as of opening, and follows this process's own changes.
	size int64
}

func openFile(path string, flags int) (*file, error) {
	// Without O_NONBLOCK, a FIFO in the place of a file would hang the hook.
	fd, err := uninterrupted(func() (int, error) {
		return syscall.Open(path, flags|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0o600)
	})
	if err != nil {
		return nil, pathError("open", path, err)
	}
	f := &file{fd: fd, path: path}
	var stat syscall.Stat_t
	if err = syscall.Fstat(fd, &stat); err == nil && stat.Mode&syscall.S_IFMT != syscall.S_IFREG {
		err = errors.New("not a regular file")
	}
	if err != nil {
		f.close()
		return nil, pathError("open", path, err)
	}
	f.size = stat.Size
	return f, nil
}

func (f *file) readAt(p []byte, offset int64) error {
	for len(p) > 0 {
		n, err := uninterrupted(func() (int, error) { return syscall.Pread(f.fd, p, offset) })
		if err == nil && n == 0 {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return pathError("read", f.path, err)
		}
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

func (f *file) write(p []byte) error {
	for len(p) > 0 {
		n, err := uninterrupted(func() (int, error) { return syscall.Write(f.fd, p) })
		if err != nil {
			return pathError("write", f.path, err)
		}
		p, f.size = p[n:], f.size+int64(n)
	}
	return nil
}

func (f *file) truncate(size int64) error {
	f.size = size
	return pathError("truncate", f.path, syscall.Ftruncate(f.fd, size))
}

func (f *file) sync() error { return pathError("sync", f.path, syscall.Fsync(f.fd)) }

func (f *file) close() { _ = syscall.Close(f.fd) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
