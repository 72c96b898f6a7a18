// Package atomicfile makes files and folders that appear under their final
// name whole or not at all.
//
// On Linux a file has no name until it is committed, so even kill -9 leaves
// nothing behind. Folders, and files elsewhere, wait under a hidden name beside
// the final one; on Unix the next writer of that output removes an abandoned one.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Options are the settings for one output.
type Options struct {
	// Overwrite lets the output replace an existing one. Without it, that is
	// an error that matches fs.ErrExist.
	Overwrite bool
	// NoFsync does not wait for the disk. The output stays whole if the
	// process dies, but may not if the machine does.
	NoFsync bool
}

var errNotFile = errors.New("exists and is not a file")

// A File is an output that is being written. Always Close it.
type File struct {
	file      *os.File
	path      string
	temp      string // its name while it waits, if it has one
	opts      Options
	device    bool
	written   int64
	flushed   int64
	committed bool
}

// Create starts the file path. It writes through a symbolic link, and keeps
// the permissions of a file that it replaces.
func Create(path string, opts Options) (*File, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case old.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0:
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return &File{file: file, path: path, device: true, opts: Options{NoFsync: true}}, nil
	case !opts.Overwrite:
		return nil, pathError("create", path, fs.ErrExist)
	case !old.Mode().IsRegular():
		return nil, pathError("create", path, errNotFile)
	}
	f := &File{path: resolve(path), opts: opts}
	if f.file, err = openNameless(filepath.Dir(f.path), f.path, 0o666); err != nil {
		f.file, f.temp, err = claimTempName(f.path, func(name string) (*os.File, error) {
			return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		})
	}
	if err != nil {
		return nil, pathError("create", path, err)
	}
	if old != nil {
		copyPermissions(f.file, old)
	}
	return f, nil
}

// Path returns the final name, with symbolic links resolved.
func (f *File) Path() string { return f.path }

// InPlace reports whether the path is a terminal, pipe or other device. Those
// are written directly, and Commit has nothing to do.
func (f *File) InPlace() bool { return f.device }

// writebackStep is how much is written before the disk is told to start on it,
// so that Commit has little left to wait for.
const writebackStep = 8 << 20

// Write implements io.Writer.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	if f.written += int64(n); f.written-f.flushed >= writebackStep && !f.opts.NoFsync {
		startWriteback(f.file, f.flushed, f.written-f.flushed)
		f.flushed = f.written
	}
	return n, pathError("write", f.path, err)
}

// CopyFrom writes the next n bytes of src. Where it can, the system copies them
// by itself, or lets the two files share them.
func (f *File) CopyFrom(src *os.File, n int64) error {
	n, err := io.CopyN(f.file, src, n)
	f.written += n
	return pathError("write", f.path, err)
}

// Sync waits until the data is on the disk. Commit does so too; calling it
// first finds a full disk before anything else is changed.
func (f *File) Sync() error {
	if f.opts.NoFsync {
		return nil
	}
	return pathError("write", f.path, f.file.Sync())
}

// Commit gives the file its final name. Until Close, Lock of that name waits.
func (f *File) Commit() error {
	if f.device {
		return nil
	}
	if err := f.publish(f.path, f.opts.Overwrite); err != nil {
		return err
	}
	syncDir(filepath.Dir(f.path), f.opts)
	return nil
}

func (f *File) publish(path string, overwrite bool) error {
	if err := f.Sync(); err != nil {
		return err
	}
	if f.temp == "" {
		_ = lock(f.file, false) // A lock is a courtesy where the file system has none.
		err := link(f.file, path)
		if !overwrite || !errors.Is(err, fs.ErrExist) {
			f.committed = err == nil
			return pathError("create", f.path, err)
		}
		// Only a rename replaces a file, and that needs a name to start from.
		_, f.temp, err = claimTempName(path, func(name string) (*os.File, error) { return f.file, link(f.file, name) })
		if err != nil {
			return pathError("create", f.path, err)
		}
	}
	err := prepareRename(f.file)
	if err == nil && overwrite {
		err = os.Rename(f.temp, path)
	} else if err == nil {
		err = renameNew(f.temp, path)
	}
	f.committed = err == nil
	return pathError("create", f.path, err)
}

// Close releases the file, and discards it unless it was committed. Further
// calls do nothing.
func (f *File) Close() error {
	var err error
	if f.temp != "" && !f.committed {
		err = errors.Join(prepareRename(f.file), os.Remove(f.temp))
		f.temp = ""
	}
	return errors.Join(err, closeOnce(f.file))
}

// Scratch returns a temporary file in dir that is gone once it is closed or the
// process ends in any way. An empty dir is the system's temporary folder.
func Scratch(dir string) (*os.File, error) {
	if dir == "" {
		dir = os.TempDir()
	}
	if f, err := openNameless(dir, filepath.Join(dir, "(temporary file)"), 0o600); err == nil {
		return f, nil
	}
	return openSelfDeleting(dir)
}

// Lock opens the file path for reading once no other process holds it by Lock,
// so that updates which copy and replace the file take turns. Closing the file
// ends the turn. Where the system has no such locks, Lock only opens the file.
// It asks for the right to write, so that a read-only file is not updated.
func Lock(path string) (*os.File, error) {
	for {
		f, err := os.OpenFile(path, os.O_RDWR, 0)
		if err != nil || lock(f, true) != nil || isAt(f, path) {
			return f, err
		}
		_ = f.Close() // It was replaced while we waited.
	}
}

// Release lets a file from Lock be replaced. It ends the turn only where the
// system cannot replace an open file; the file must still be closed.
func Release(f *os.File) { _ = prepareRename(f) }

func closeOnce(f *os.File) error {
	if err := f.Close(); !errors.Is(err, os.ErrClosed) {
		return err
	}
	return nil
}

// pathError blames the final name, as temporary ones mean nothing to a user.
func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
