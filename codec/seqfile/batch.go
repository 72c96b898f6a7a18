package seqfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/compress"
)

// The four streams of a block, in their order.
const (
	keyLengths = iota
	keys
	valueLengths
	values
	blockStreams
)

// columns are records laid out as in a decompressed block: lengths are VInts.
type columns [blockStreams][]byte

func (c *columns) reset() {
	for i := range c {
		c[i] = c[i][:0]
	}
}

func (c *columns) size() int { return len(c[0]) + len(c[1]) + len(c[2]) + len(c[3]) }

// maxPooled is the most memory that a batch or job takes along to the next file.
const maxPooled = 8 << 20

func (c *columns) capacity() int { return cap(c[0]) + cap(c[1]) + cap(c[2]) + cap(c[3]) }

// endRecord notes the lengths of the key and value just added.
func (c *columns) endRecord(key, value int) {
	c[keyLengths] = codec.AppendVInt(c[keyLengths], int32(key))
	c[valueLengths] = codec.AppendVInt(c[valueLengths], int32(value))
}

// A cursor is a place in columns whose lengths are known to be right.
type cursor [blockStreams]int

// next returns the record at the cursor and moves past it.
func (at *cursor) next(c *columns) (key, value []byte) {
	k, n := codec.ConsumeVLong(c[keyLengths][at[keyLengths]:])
	v, m := codec.ConsumeVLong(c[valueLengths][at[valueLengths]:])
	keyEnd, valueEnd := at[keys]+int(k), at[values]+int(v)
	key, value = c[keys][at[keys]:keyEnd], c[values][at[values]:valueEnd]
	at[keyLengths] += n
	at[valueLengths] += m
	at[keys], at[values] = keyEnd, valueEnd
	return key, value
}

// A decompressor turns frames into records.
type decompressor struct {
	codec  compress.Codec // nil if values are taken as stored
	blocks bool
	// checkOnly keeps a value as it is stored, once it has proved to decompress.
	checkOnly bool
	limit     int
}

// expand appends the data of one stream, which may have left bytes.
func (d *decompressor) expand(dst, src []byte, left int) ([]byte, error) {
	if len(src) > max(maxPooled, cap(dst)-len(dst)) { // A guess at a huge size spares most steps of growing to it.
		dst = slices.Grow(dst, 2*min(len(src), left/2))
	}
	out, err := d.codec.Decompress(dst, src, left)
	switch {
	case err != nil:
		return out, d.explain(err)
	case d.checkOnly:
		return append(out[:len(dst)], src...), nil
	}
	return out, nil
}

func (d *decompressor) explain(err error) error {
	what := "a compressed value"
	if d.blocks {
		what = "a compressed block"
	}
	if errors.Is(err, ErrTooLarge) {
		return tooLarge(what, d.limit)
	}
	return fmt.Errorf("%w in %s: %w", ErrCorrupt, what, err)
}

// splitBlock takes apart the data of a block that a framer has cut.
func splitBlock(data []byte) (count int, streams columns) {
	records, n := codec.ConsumeVInt(data)
	for i := range streams {
		data = data[n:]
		streams[i], n = codec.ConsumeText(data)
	}
	return int(records), streams
}

// decode adds the records of f to c and counts them. On failure c may have grown.
func (d *decompressor) decode(c *columns, f *frame) (count int, err error) {
	if !d.blocks {
		start := len(c[values])
		c[keys] = append(c[keys], f.data[:f.keyLength]...)
		c[values], err = d.expand(c[values], f.data[f.keyLength:], d.limit-f.keyLength)
		c.endRecord(f.keyLength, len(c[values])-start)
		return 1, err
	}
	count, valueSize, err := d.decodeKeys(c, f)
	if err == nil {
		c[values], err = d.decodeValues(c[values], f, valueSize)
	}
	return count, err
}

var errLengths = corruptf("the lengths in a block do not match its content")

// decodeKeys adds all but the values of a block to c, and returns the number of
// records and the size of their values.
func (d *decompressor) decodeKeys(c *columns, f *frame) (count, valueSize int, err error) {
	count, streams := splitBlock(f.data)
	var added columns
	for i, stream := range streams[:values] {
		start := len(c[i])
		if c[i], err = d.expand(c[i], stream, d.limit-added.size()); err != nil {
			return 0, 0, err
		}
		added[i] = c[i][start:]
	}
	switch total := sum(added[valueLengths], count); {
	case total < 0 || sum(added[keyLengths], count) != int64(len(added[keys])):
		return 0, 0, errLengths
	case total > int64(d.limit-added.size()):
		return 0, 0, d.explain(ErrTooLarge)
	default:
		return count, int(total), nil
	}
}

// decodeValues appends the values of a block, which must have size bytes.
func (d *decompressor) decodeValues(dst []byte, f *frame, size int) ([]byte, error) {
	_, streams := splitBlock(f.data)
	// The size spares growing step by step, but is believed only as far as the stored bytes make it likely.
	const likelyRatio = 32
	dst = slices.Grow(dst, min(size+1, max(maxPooled, min(len(streams[values]), math.MaxInt/likelyRatio)*likelyRatio)))
	out, err := d.codec.Decompress(dst, streams[values], size)
	switch {
	case err != nil:
		return out, d.explainValues(err)
	case len(out)-len(dst) != size:
		return out, errLengths
	}
	return out, nil
}

// explainValues is explain for a stream whose limit was the sum of its lengths.
func (d *decompressor) explainValues(err error) error {
	if errors.Is(err, ErrTooLarge) {
		return errLengths
	}
	return d.explain(err)
}

// sum adds up exactly count VInts, or returns -1 if lengths holds anything else.
func sum(lengths []byte, count int) (total int64) {
	for ; count > 0; count-- {
		length, n := codec.ConsumeVLong(lengths)
		if n < 0 || uint64(length) > math.MaxInt32 {
			return -1
		}
		lengths, total = lengths[n:], total+length
	}
	if len(lengths) > 0 {
		return -1
	}
	return total
}

const (
	// batchSize is how many stored bytes make a job worth a goroutine.
	batchSize = 64 << 10
	// batchOutput is how much a batch decodes before it waits to be read.
	batchOutput = 1 << 20
)

// A batch is a run of frames, decoded in one or more rounds.
type batch struct {
	decompressor decompressor
	stored       []byte
	frames       []frame
	// after is what ended the frames early: io.EOF, or a fault with its range.
	after Damage

	first, next int   // the frames decoded in this round
	counts      []int // for each of them, the records up to its end
	records     columns
	bad         error   // why frames[next] cannot be decoded
	judged      *Header // if set, records must be of its classes

	done sync.WaitGroup
}

func (b *batch) count() int {
	if len(b.counts) == 0 {
		return 0
	}
	return b.counts[len(b.counts)-1]
}

func (b *batch) run() { b.decodeRound() }

// decodeRound replaces the records with those of the next frames.
func (b *batch) decodeRound() {
	d := b.decompressor
	var end func()
	d.codec, end = borrow(d.codec)
	defer end()
	judge := newJudge(b.judged) // Made here, it shares no cache line with another core's.
	b.records.reset()
	b.first, b.counts, b.bad = b.next, b.counts[:0], nil
	for total := 0; b.next < len(b.frames) && b.records.size() < batchOutput; b.next++ {
		start := cursor{len(b.records[0]), len(b.records[1]), len(b.records[2]), len(b.records[3])}
		n, err := d.decode(&b.records, &b.frames[b.next])
		if err == nil && judge != nil {
			err = judge.checkAll(&b.records, start, n)
		}
		if err != nil {
			b.bad = err
			return
		}
		total += n
		b.counts = append(b.counts, total)
	}
}
