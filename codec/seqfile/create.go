package seqfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/gowritable/writable/internal/atomicfile"
	"github.com/gowritable/writable/internal/crcfile"
)

// Create returns a Writer of the file path, which appears, whole, on Close.
func Create(path string, h Header, opts *WriterOptions) (*Writer, error) {
	o := orZero(opts)
	w, err := NewWriter(nil, h, &o)
	if err != nil {
		return nil, err
	}
	if w.target, err = newTarget(path, o); err != nil {
		return nil, err
	}
	w.out.dst = w.target.dst
	return w, nil
}

// Append returns a Writer that adds records to the file path, or creates it if
// it does not exist. The file must be whole, of version 6, and have the classes,
// compression and codec of h. It keeps its metadata and sync marker.
//
// The records go to a copy that replaces the file on Close, so no failure can
// harm it. On Unix, Append waits for other Appends to the same file.
func Append(path string, h Header, opts *WriterOptions) (*Writer, error) {
	o := orZero(opts)
	old, err := openInput(path, atomicfile.Lock, true)
	if o.Overwrite = err == nil; errors.Is(err, fs.ErrNotExist) {
		return Create(path, h, &o)
	} else if err != nil {
		return nil, err
	}
	w, err := newWriter(h, o)
	if err == nil && old.size < 0 {
		err = fmt.Errorf("%s: only a regular file can be appended to", path)
	}
	if err == nil {
		w.target, err = newTarget(path, o)
	}
	if err != nil {
		return nil, errors.Join(err, old.Close())
	}
	w.target.old, w.out.dst = old, w.target.dst
	if err := w.resume(path, old); err != nil {
		w.Abort()
		return nil, err
	}
	return w, nil
}

// resume copies the old file, and meanwhile checks that it ends where a record does.
func (w *Writer) resume(path string, old *input) error {
	src := old.src
	if sums := w.target.sums; sums != nil {
		src = io.TeeReader(src, sums)
	}
	r, err := NewReader(src, &ReaderOptions{Name: path, MaxSize: math.MaxInt32, StoredValues: true})
	if err != nil {
		return err
	}
	defer func() { _ = r.Close() }() // It has no file to close.
	have, want := r.Header(), w.header
	switch {
	case have.Version != versionLatest:
		return fmt.Errorf("%s: cannot append to a file of version %d", path, have.Version)
	case have.KeyClass != want.KeyClass || have.ValueClass != want.ValueClass:
		return fmt.Errorf("%s: a record of %s and %s %w, which has %s and %s",
			path, want.KeyClass, want.ValueClass, ErrMismatch, have.KeyClass, have.ValueClass)
	case have.Compression != want.Compression || have.Codec != want.Codec:
		return fmt.Errorf("%s: compression %s (%s) %w, which has %s (%s)",
			path, want.Compression, cmp.Or(want.Codec, "no codec"), ErrMismatch, have.Compression, cmp.Or(have.Codec, "no codec"))
	}
	copied := make(chan error, 1)
	go func() { copied <- w.target.data.CopyFrom(old.file, old.size) }()
	if err, copyErr := r.passOver(), <-copied; err != nil {
		return fmt.Errorf("cannot append: %w", err)
	} else if copyErr != nil {
		return copyErr
	}
	w.header, w.marker, w.count, w.out.base = have, r.in.marker, r.count, r.in.offset()
	// Java marks the seam at once. Here the marker waits for a record, so that
	// a later append by Java cannot put a second one next to it.
	if w.syncEnd = r.in.syncEnd; w.syncEnd != w.out.base {
		w.syncEnd = w.out.base - w.syncInterval
	}
	return nil
}

// passOver counts the remaining records of a Reader with StoredValues, and decompresses nothing.
func (r *Reader) passOver() error {
	if !r.decompressor.blocks {
		for r.Next() {
		}
		return r.Err()
	}
	for {
		var f frame
		if err := r.in.next(&f); err == io.EOF {
			return nil
		} else if err != nil {
			return r.frameError(err)
		}
		count, _ := splitBlock(f.data)
		r.count += int64(count)
	}
}

// A target is the file that a Writer owns, with its sidecar.
type target struct {
	dst     io.Writer
	data    *atomicfile.File
	sidecar *atomicfile.File // nil if there is to be none
	sums    *crcfile.Writer
	// stale names the sidecars that the new file would contradict: beside the
	// path, and beside the file itself if the path is a symbolic link.
	stale [2]string
	old   *input // the file being appended to, locked
}

func newTarget(path string, opts WriterOptions) (*target, error) {
	data, err := atomicfile.Create(path, atomicfile.Options{Overwrite: opts.Overwrite, NoFsync: opts.NoFsync})
	if err != nil {
		return nil, err
	}
	t := &target{dst: data, data: data, stale: [2]string{crcfile.Name(path), crcfile.Name(data.Path())}}
	if _, err := os.Lstat(t.stale[0]); data.InPlace() || err != nil && !opts.Checksum {
		return t, nil
	}
	if t.sidecar, err = atomicfile.Create(t.stale[0], atomicfile.Options{Overwrite: true, NoFsync: opts.NoFsync}); err != nil {
		return nil, errors.Join(err, data.Close())
	}
	t.sums = crcfile.NewWriter(t.sidecar)
	t.dst = io.MultiWriter(data, t.sums)
	return t, nil
}

// commit removes the old sidecar first and adds the new one last, so that at
// every moment a sidecar is either right or absent.
func (t *target) commit() error {
	if t.data.InPlace() {
		return nil
	}
	if t.sidecar != nil {
		if err := errors.Join(t.sums.Finish(), t.sidecar.Sync()); err != nil {
			return err
		}
	}
	if err := t.data.Sync(); err != nil {
		return err
	}
	if t.old != nil {
		now, err := os.Stat(t.data.Path())
		if was := t.old.info; err != nil || !os.SameFile(now, was) || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime()) {
			return fmt.Errorf("%s was changed by another program during the append; nothing was appended", t.data.Path())
		}
		if t.old.sidecar != nil {
			_ = t.old.sidecar.Close() // Windows removes no open file.
		}
		atomicfile.Release(t.old.file)
	}
	for _, name := range t.stale {
		if err := os.Remove(name); err != nil && !isAbsent(err) {
			return err
		}
	}
	if err := t.data.Commit(); err != nil || t.sidecar == nil {
		return err
	}
	return t.sidecar.Commit()
}

// close discards whatever was not committed. Data that was is already written,
// so there is nothing left to report.
func (t *target) close() {
	if t.sidecar != nil {
		_ = t.sidecar.Close()
	}
	_ = t.data.Close()
	if t.old != nil {
		_ = t.old.Close()
	}
}
