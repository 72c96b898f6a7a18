package filesort

import "github.com/gowritable/writable/codec"

// A partitioner decides the part of each record, either before the sort or after it.
type partitioner interface {
	count() int
	// unsorted sees each key as it is read, and returns the partition to sort it into.
	unsorted(key []byte) (int, error)
	// finish comes between reading and writing.
	finish(records int64) error
	// sorted sees each key in order, with that partition, and returns its part.
	sorted(partition int, key []byte) int
	// splitKeys returns, at the end, the keys that start the second and later ranges.
	splitKeys() [][]byte
}

func (j *job) choosePartitioner() (partitioner, error) {
	switch {
	case j.PartitionFile != "":
		splits, err := j.readSplits()
		if err != nil {
			return nil, err
		}
		if j.Partitions != 0 && j.Partitions != len(splits)+1 {
			return nil, refusef("%s makes %d partitions, not %d", j.PartitionFile, len(splits)+1, j.Partitions)
		}
		j.Partitions = len(splits) + 1
		return &givenRanges{compare: j.order.ForOneGoroutine(), splits: splits}, nil
	case j.TotalOrder:
		return &evenRanges{compare: j.order.ForOneGoroutine(), parts: j.Partitions}, nil
	case j.Partitions <= 1 && j.Hash == "":
		return hashPartitioner{parts: 1}, nil
	}
	hash, err := j.chooseHash()
	return hashPartitioner{parts: j.Partitions, hash: hash}, err
}

// hashPartitioner is Hadoop's HashPartitioner.
type hashPartitioner struct {
	parts int
	hash  hashFunc // of no use for one part
}

func (p hashPartitioner) count() int                       { return p.parts }
func (hashPartitioner) splitKeys() [][]byte                { return nil }
func (hashPartitioner) finish(int64) error                 { return nil }
func (hashPartitioner) sorted(partition int, _ []byte) int { return partition }

func (p hashPartitioner) unsorted(key []byte) (int, error) {
	if p.parts == 1 {
		return 0, nil
	}
	hash, err := p.hash(key)
	return codec.HashPartition(hash, p.parts), err
}
