package filesort

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/seqfile"
)

// givenRanges is Hadoop's TotalOrderPartitioner: a key's part is the number of
// split keys that are not greater than it.
type givenRanges struct {
	compare func(a, b []byte) int
	splits  [][]byte
	part    int
}

func (r *givenRanges) count() int                 { return len(r.splits) + 1 }
func (r *givenRanges) splitKeys() [][]byte        { return r.splits }
func (*givenRanges) unsorted([]byte) (int, error) { return 0, nil }
func (*givenRanges) finish(int64) error           { return nil }

func (r *givenRanges) sorted(_ int, key []byte) int {
	for r.part < len(r.splits) && r.compare(r.splits[r.part], key) <= 0 {
		r.part++
	}
	return r.part
}

// evenRanges chooses the split keys while the sorted records go by, so it needs
// no sample. A part ends at the first new key after its share of what is left.
type evenRanges struct {
	compare func(a, b []byte) int
	parts   int
	// greatest holds the last distinct keys, one for each part. A part starts at
	// its key at the latest, or too few keys would be left to split the rest.
	greatest [][]byte

	splits   [][]byte
	left     int64  // records still to come
	room     int64  // how many of them are this part's share
	previous []byte // the last key of that share
}

func (r *evenRanges) count() int          { return r.parts }
func (r *evenRanges) splitKeys() [][]byte { return r.splits }

func (r *evenRanges) unsorted(key []byte) (int, error) {
	full := len(r.greatest) == r.parts
	if full && r.compare(key, r.greatest[0]) <= 0 {
		return 0, nil
	}
	at, found := slices.BinarySearchFunc(r.greatest, key, r.compare)
	if found {
		return 0, nil
	}
	var space []byte
	if full {
		space, r.greatest, at = r.greatest[0][:0], r.greatest[1:], at-1
	}
	r.greatest = slices.Insert(r.greatest, at, append(space, key...))
	return 0, nil
}

func (r *evenRanges) finish(records int64) error {
	if r.parts > max(1, len(r.greatest)) {
		return fmt.Errorf("the input has %d distinct keys, too few for %d partitions in total order", len(r.greatest), r.parts)
	}
	r.left = records
	r.startPart()
	return nil
}

func (r *evenRanges) startPart() { r.room = max(1, r.left/int64(r.parts-len(r.splits))) }

func (r *evenRanges) sorted(_ int, key []byte) int {
	if next := len(r.splits) + 1; next < r.parts {
		if r.room <= 0 && r.compare(r.previous, key) < 0 || r.compare(r.greatest[next], key) <= 0 {
			r.splits = append(r.splits, bytes.Clone(key))
			r.startPart()
		}
	}
	r.left--
	if r.room--; r.room == 0 {
		r.previous = append(r.previous[:0], key...)
	}
	return len(r.splits)
}

func (j *job) readSplits() (splits [][]byte, err error) {
	in, err := seqfile.Open(j.PartitionFile, &seqfile.ReaderOptions{MaxSize: j.Read.MaxSize, IgnoreChecksum: j.Read.IgnoreChecksum})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, in.Close()) }()
	if class := in.Header().KeyClass; class != j.header.KeyClass {
		return nil, fmt.Errorf("%s splits keys of %q, but the input has %q", j.PartitionFile, class, j.header.KeyClass)
	}
	for in.Next() {
		switch err := j.checkKey(in.Key()); {
		case err != nil:
			return nil, in.Wrap(err)
		case len(splits) > 0 && j.order.Compare(splits[len(splits)-1], in.Key()) >= 0:
			return nil, in.Wrap(errors.New("each split key must be greater than the one before"))
		case len(splits)+1 == MaxPartitions:
			return nil, in.Wrap(fmt.Errorf("there are more than %d partitions", MaxPartitions))
		}
		splits = append(splits, bytes.Clone(in.Key()))
	}
	return splits, in.Err()
}

// defeatsHadoopsTrie reports whether TotalOrderPartitioner would overlook one of
// the splits. It looks Text and BytesWritable keys up in a trie, whose nodes lose
// the splits that go on with the byte 0xff. There is a node for each start that
// two splits share, when padded with zeros.
func defeatsHadoopsTrie(keyClass string, splits [][]byte) bool {
	const maxTrieDepth = 200
	payload := codec.ConsumeText
	switch keyClass {
	case codec.Text{}.JavaClass():
	case codec.BytesWritable{}.JavaClass():
		payload = codec.ConsumeBytes
	default:
		return false
	}
	for i := 1; i < len(splits); i++ {
		before, _ := payload(splits[i-1])
		split, _ := payload(splits[i])
		at := bytes.IndexByte(split, 0xff)
		if at >= 0 && at < maxTrieDepth && bytes.HasPrefix(slices.Concat(before, make([]byte, at)), split[:at]) {
			return true
		}
	}
	return false
}

func writeSplits(path, keyClass string, splits [][]byte, options seqfile.WriterOptions) error {
	out, err := seqfile.Create(path, seqfile.Header{KeyClass: keyClass, ValueClass: codec.NullWritable{}.JavaClass()}, &options)
	if err != nil {
		return err
	}
	defer out.Abort()
	for _, key := range splits {
		if err := out.AppendRaw(key, nil); err != nil {
			return err
		}
	}
	return out.Close()
}
