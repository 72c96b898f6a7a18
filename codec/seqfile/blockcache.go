package seqfile

import (
	"cmp"
	"container/list"
	"slices"
	"sort"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/compress"
)

const (
	// markInterval is how many records lie between the marks of a cached block.
	markInterval = 32
	markSize     = 32
	entrySize    = 256 // about what an empty block costs to keep
)

// A cachedBlock is the keys of a block, and perhaps some or all of its values.
// If those have a checksum, they are first decompressed in full.
type cachedBlock struct {
	asked       int64 // its place in the cache: its offset, or that of a sync entry before it
	offset, end int64
	count       int
	valueSize   int
	checked     bool // the values were once decompressed in full
	valueStart  int  // where records[values] starts among all values
	spent       int  // bytes decompressed since the block last had no values
	records     columns
	marks       []cursor
	// The places of the block in the cache's lists; withValues may be nil.
	withKeys, withValues *list.Element
}

// A blockCache keeps blocks for Search. Keys are small and spare the most work,
// so when it is full the values of all other blocks go before any keys do.
type blockCache struct {
	budget, used         int
	blocks               map[int64]*cachedBlock
	withKeys, withValues list.List // the most recently used first
	scratch              columns   // its values buffer is reused by the next block
}

// block returns the block at offset, from the cache or the file.
func (r *Reader) block(offset int64) (*cachedBlock, error) {
	if r.search.cache == nil {
		r.search.cache = &blockCache{budget: cmp.Or(r.search.budget, DefaultCacheSize), blocks: map[int64]*cachedBlock{}}
	}
	c := r.search.cache
	if b := c.blocks[offset]; b != nil {
		c.withKeys.MoveToFront(b.withKeys)
		return b, nil
	}
	f, err := r.frameAt(offset)
	if err != nil {
		return nil, err
	}
	b := &cachedBlock{asked: offset, offset: f.offset, end: f.end}
	c.scratch.reset()
	if b.count, b.valueSize, err = r.decompressor.decodeKeys(&c.scratch, &f); err != nil {
		return nil, err
	}
	var at cursor
	b.marks = make([]cursor, 0, (b.count+markInterval-1)/markInterval)
	for i := range b.count {
		if i%markInterval == 0 {
			b.marks = append(b.marks, at)
		}
		at.nextKey(&c.scratch)
	}
	for i := range values {
		b.records[i] = slices.Clone(c.scratch[i])
	}
	c.blocks[offset], b.withKeys, c.used = b, c.withKeys.PushFront(b), c.used+b.keySize()
	c.shrink()
	return b, nil
}

func (r *Reader) frameAt(offset int64) (f frame, err error) {
	if err = r.in.seek(offset); err == nil {
		err = r.in.next(&f)
	}
	return f, err
}

// cachedValue returns the bytes from start up to end of the values of b.
func (r *Reader) cachedValue(b *cachedBlock, start, end int) ([]byte, error) {
	c := r.search.cache
	if b.withValues == nil || start < b.valueStart || end > b.valueStart+len(b.records[values]) {
		if err := r.loadValues(b, start, end); err != nil {
			return nil, err
		}
	}
	c.withValues.MoveToFront(b.withValues)
	return b.records[values][start-b.valueStart : end-b.valueStart], nil
}

// loadValues decompresses the values of b from start up to end, or more. Once parts
// have cost half as much as the whole, a block that stays cached gets all its values.
func (r *Reader) loadValues(b *cachedBlock, start, end int) error {
	c, d := r.search.cache, &r.decompressor
	if b.withValues == nil {
		b.spent = 0
	}
	c.dropValues(b)
	f, err := r.frameAt(b.offset)
	if err != nil {
		return err
	}
	_, streams := splitBlock(f.data)
	ranged, hasRange := d.codec.(rangeDecompressor)
	prefixed, hasPrefix := d.codec.(compress.PrefixDecompressor)
	data := c.scratch[values][:0]
	switch b.valueStart = 0; {
	case hasRange && b.spent <= b.valueSize/2:
		if data, b.valueStart, err = ranged.DecompressRange(data, streams[values], start, end, b.valueSize); err != nil {
			return d.explainValues(err)
		}
	case hasPrefix && b.checked && b.spent == 0:
		data, err = prefixed.DecompressPrefix(slices.Grow(data, b.valueSize+1), streams[values], end, b.valueSize)
		if err != nil || len(data) < end {
			return corruptf("a block has changed since it was first read")
		}
	default:
		if data, err = d.decodeValues(data, &f, b.valueSize); err != nil {
			return err
		}
		b.checked = true
	}
	b.records[values], c.scratch[values], b.spent = data, nil, b.spent+len(data)
	b.withValues, c.used = c.withValues.PushFront(b), c.used+cap(data)
	c.shrink()
	return nil
}

// shrink brings the cache within its budget, but keeps the latest block.
func (c *blockCache) shrink() {
	for c.used > c.budget {
		switch {
		case c.withValues.Len() > 1:
			c.dropValues(c.withValues.Back().Value.(*cachedBlock))
		case c.withKeys.Len() > 1:
			old := c.withKeys.Remove(c.withKeys.Back()).(*cachedBlock)
			c.dropValues(old)
			delete(c.blocks, old.asked)
			c.used -= old.keySize()
		default:
			return
		}
	}
}

func (c *blockCache) dropValues(b *cachedBlock) {
	if b.withValues != nil {
		c.withValues.Remove(b.withValues)
		c.used -= cap(b.records[values])
		c.scratch[values], b.records[values], b.withValues = b.records[values], nil, nil
	}
}

func (b *cachedBlock) keySize() int {
	return entrySize + cap(b.records[keyLengths]) + cap(b.records[keys]) + cap(b.records[valueLengths]) + cap(b.marks)*markSize
}

// find returns the first record whose key is not less than target, with the
// range of its value; or the block's count if there is none.
func (b *cachedBlock) find(target []byte, compare func(a, b []byte) int) (index int, key []byte, start, end int) {
	if b.count == 0 {
		return 0, nil, 0, 0
	}
	mark := max(0, sort.Search(len(b.marks), func(i int) bool {
		at := b.marks[i]
		return compare(at.nextKey(&b.records), target) >= 0
	})-1)
	at := b.marks[mark]
	for index = mark * markInterval; index < b.count; index++ {
		start = at[values]
		if key = at.nextKey(&b.records); compare(key, target) >= 0 {
			break
		}
	}
	return index, key, start, at[values]
}

// nextKey is next for columns whose values may be missing.
func (at *cursor) nextKey(c *columns) []byte {
	k, n := codec.ConsumeVInt(c[keyLengths][at[keyLengths]:])
	v, m := codec.ConsumeVInt(c[valueLengths][at[valueLengths]:])
	start, end := at[keys], at[keys]+int(k)
	*at = cursor{at[keyLengths] + n, end, at[valueLengths] + m, at[values] + int(v)}
	return c[keys][start:end:end]
}
