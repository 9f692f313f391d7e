//go:build !unix

package store

import "os"

// A file is an open file.
type file struct {
	handle *os.File
	path   string
	// size is as of opening, and follows this process's own changes.
	size int64
}

func openFile(path string, flags int) (*file, error) {
	handle, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	info, err := handle.Stat()
	if err != nil {
		handle.Close()
		return nil, err
	}
	return &file{handle, path, info.Size()}, nil
}

func (f *file) readAt(p []byte, offset int64) error {
	_, err := f.handle.ReadAt(p, offset)
	return err
}

func (f *file) write(p []byte) error {
	n, err := f.handle.Write(p)
	f.size += int64(n)
	return err
}

// truncate goes by the path, since a handle that appends may not shorten its file.
func (f *file) truncate(size int64) error {
	f.size = size
	return os.Truncate(f.path, size)
}

func (f *file) sync() error { return f.handle.Sync() }

func (f *file) close() { f.handle.Close() }
