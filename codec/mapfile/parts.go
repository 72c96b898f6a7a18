package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/seqfile"
)

// maxOpenParts bounds the open files and buffers of a job with many parts.
const maxOpenParts = 64

// Parts looks keys up in the MapFiles that a job wrote, one for each partition.
// It works with any partitioner: a key is sought first where HashPartitioner
// would put it, and then, unless HashPartitioned is set, in every other part.
type Parts struct {
	dirs    []string
	readers []Reader // opened when first needed; an index is kept for good
	open    []int    // the readers whose data is open
	opts    ReaderOptions
	header  seqfile.Header
	hashed  codec.Writable // reads a key for its hash; nil if the class is unknown
	key     codec.Writer
	closed  bool
}

// OpenParts opens a job's folder of MapFiles, or a single MapFile.
func OpenParts(path string, opts *ReaderOptions) (*Parts, error) {
	files, err := seqfile.Files(path)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no MapFile", path)
	}
	p := &Parts{opts: orZero(opts), readers: make([]Reader, len(files))}
	for _, file := range files {
		if filepath.Base(file) != dataName {
			return nil, fmt.Errorf("%s is not a MapFile, which is a folder with the files %s and %s", file, dataName, indexName)
		}
		p.dirs = append(p.dirs, filepath.Dir(file))
	}
	p.opts.Data.CacheSize = max(1, cmp.Or(p.opts.Data.CacheSize, seqfile.DefaultCacheSize)/min(len(files), maxOpenParts))
	if _, err := p.part(0); err != nil {
		return nil, err
	}
	if class, ok := codec.Lookup(p.header.KeyClass); ok && class.New != nil && len(files) > 1 {
		p.hashed = class.New()
	}
	return p, nil
}

func (p *Parts) part(i int) (*Reader, error) {
	r := &p.readers[i]
	switch {
	case p.closed:
		return nil, errClosed
	case r.data != nil:
		return r, nil
	case len(p.open) == maxOpenParts:
		// Look-ups sweep over the parts, so closing the newest keeps the most in use.
		newest := &p.readers[p.open[maxOpenParts-1]]
		_ = newest.Close() // It was only read.
		newest.data, p.open = nil, p.open[:maxOpenParts-1]
	}
	if err := r.open(p.dirs[i], p.opts); err != nil {
		return nil, err
	}
	h := r.Header()
	if p.header.KeyClass == "" {
		p.header = h
	}
	if h.KeyClass != p.header.KeyClass || h.ValueClass != p.header.ValueClass {
		_ = r.Close()
		r.data = nil
		return nil, fmt.Errorf("%s holds %s and %s, unlike %s", p.dirs[i], h.KeyClass, h.ValueClass, p.dirs[0])
	}
	p.open = append(p.open, i)
	return r, nil
}

// Header returns the header of the first part's data.
func (p *Parts) Header() seqfile.Header { return p.header }

// Get is [Reader.Get] over all parts.
func (p *Parts) Get(key, value codec.Writable) (found bool, err error) {
	raw, err := serializeKey(&p.key, key, p.header.KeyClass)
	if err != nil {
		return false, err
	}
	r, err := p.find(raw)
	if r == nil {
		return false, err
	}
	err = r.Decode(nil, value)
	return err == nil, err
}

// GetRaw is [Reader.GetRaw] over all parts.
func (p *Parts) GetRaw(key []byte) (value []byte, found bool, err error) {
	p.key.Reset(append(p.key.Buffer()[:0], key...)) // key may be an earlier value.
	r, err := p.find(p.key.Buffer())
	if r == nil {
		return nil, false, err
	}
	return r.Value(), true, nil
}

// find returns the reader that is at key, or nil.
func (p *Parts) find(key []byte) (*Reader, error) {
	first, count := 0, len(p.dirs)
	if p.hashed != nil && codec.Unmarshal(key, p.hashed) == nil {
		hash, ok := codec.HashCode(p.hashed) // Without one, any part will do as the first.
		if first = codec.HashPartition(hash, len(p.dirs)); ok && p.opts.HashPartitioned {
			count = 1
		}
	}
	for n := range count {
		r, err := p.part((first + n) % len(p.dirs))
		if err != nil {
			return nil, err
		}
		if _, found, err := r.GetRaw(key); found {
			return r, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// Close closes the files.
func (p *Parts) Close() (err error) {
	for _, i := range p.open {
		err = errors.Join(err, p.readers[i].Close())
	}
	p.open, p.closed = nil, true
	return err
}
