package records

const (
	// batchSize is how many bytes of input make a batch. With its output it fits a core's cache.
	batchSize = 256 << 10
	// recordOverhead is what a record counts for beside its bytes, so that empty ones fill a batch too.
	recordOverhead = 24
)

// A batch is a run of serialized records.
type batch struct {
	data    []byte
	records []extent
}

// An extent is where a record's key and value end in a batch, and where it came from.
type extent struct {
	keyEnd, end int
	origin      int64 // an offset or a line
}

func (b *batch) reset() { b.data, b.records = b.data[:0], b.records[:0] }

func (b *batch) size() int { return len(b.data) + recordOverhead*len(b.records) }

func (b *batch) add(key, value []byte, origin int64) {
	b.data = append(append(b.data, key...), value...)
	b.records = append(b.records, extent{len(b.data) - len(value), len(b.data), origin})
}

func (b *batch) record(i int) (key, value []byte) {
	start, e := 0, b.records[i]
	if i > 0 {
		start = b.records[i-1].end
	}
	return b.data[start:e.keyEnd], b.data[e.keyEnd:e.end]
}
