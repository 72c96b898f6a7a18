package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/compress"
	"github.com/gowritable/writable/codec/filesort"
	"github.com/gowritable/writable/codec/rawsort"
	"github.com/gowritable/writable/codec/seqfile"
)

const (
	// sortRecords is just under the million at which Hadoop's Sorter always spills.
	sortRecords    = 999_000
	sortRecordSize = 100
)

// fileSortRows sort a SequenceFile into another, with the same memory on both sides.
func fileSortRows(size Size) []Row {
	n := size.of(sortRecords)
	text := randomTextRecords(n)
	long := text.with("long", func(p prose, b []byte) []byte { return codec.AppendLong(b, int64(p.r.Uint64())) })
	long.header.KeyClass = codec.LongWritable(0).JavaClass()
	snappy := text.compressed(seqfile.Block, compress.Snappy)
	ample := filesort.Options{Memory: text.ample()}
	tenth := filesort.Options{Memory: max(int64(n)*sortRecordSize/10, rawsort.MinMemory)}
	return []Row{
		fileSortRow("type=Text/compress=none/memory=ample", text, ample),
		fileSortRow("type=Long/compress=none/memory=ample", long, ample),
		fileSortRow("type=Text/compress=block/codec=snappy/memory=ample", snappy, ample),
		fileSortRow("type=Text/compress=none/memory=tenth", text, tenth),
		fileSortRow("type=Text/compress=block/codec=snappy/memory=tenth", snappy, tenth),
	}
}

// unsorted describes records whose values are words.
type unsorted struct {
	name          string
	header        seqfile.Header
	appendKey     func(p prose, b []byte) []byte
	records, size int // size is that of a key and its value
	files         int // if more than one, they make a folder
}

// randomTextRecords has keys that never tie, as Hadoop's merge is not stable.
func randomTextRecords(n int) unsorted {
	text := codec.Text{}.JavaClass()
	return unsorted{
		name: "text", header: seqfile.Header{KeyClass: text, ValueClass: text}, records: n, size: sortRecordSize,
		appendKey: func(p prose, b []byte) []byte { return codec.AppendText(b, appendRandom(nil, p.r, 10)) },
	}
}

func (u unsorted) with(name string, appendKey func(p prose, b []byte) []byte) unsorted {
	u.name, u.appendKey = name, appendKey
	return u
}

func (u unsorted) compressed(how seqfile.Compression, c compress.Codec) unsorted {
	u.header.Compression, u.header.Codec = how, c.JavaClass()
	return u
}

// ample is enough memory for Hadoop's Sorter, which fills only a quarter of it, not to spill.
func (u unsorted) ample() int64 { return max(5*int64(u.records)*int64(u.size), rawsort.MinMemory) }

// jvmArgs keep the records that Java holds for sorting from being promoted.
func (u unsorted) jvmArgs() []string {
	if u.records < sortRecords/2 {
		return nil
	}
	return []string{"-Xms3g", "-Xmn2g"}
}

func (u unsorted) input() Input {
	name := fmt.Sprintf("unsorted-%s-%s-%s-%dx%d-%d", u.name, u.header.Compression, u.header.Codec, u.records, u.size, u.files)
	return Input{Name: name, Make: func(path string) error {
		p := newProse(rand.New(rand.NewPCG(1, 1)))
		if u.files <= 1 {
			return u.write(path, p, u.records)
		}
		err := os.Mkdir(path, 0o777)
		for i := 0; i < u.files && err == nil; i++ {
			err = u.write(filepath.Join(path, fmt.Sprintf("part-m-%05d", i)), p, u.records/u.files)
		}
		return err
	}}
}

func (u unsorted) write(path string, p prose, n int) error {
	out, err := seqfile.Create(path, u.header, &seqfile.WriterOptions{NoFsync: true})
	if err != nil {
		return err
	}
	defer out.Abort()
	var key, value, payload []byte
	for range n {
		key = u.appendKey(p, key[:0])
		payload = p.appendWords(payload[:0], u.size-len(key)-1)
		value = codec.AppendText(value[:0], payload)
		if err := out.AppendRaw(key, value); err != nil {
			return err
		}
	}
	return out.Close()
}

// fileSortRow times a sort beside Java's into one file, whatever else the options ask of Go.
func fileSortRow(name string, u unsorted, options filesort.Options) Row {
	java := Java{Class: javaPackage + "SortFile", Args: []string{strconv.FormatInt(options.Memory, 10)}, JVMArgs: u.jvmArgs()}
	options.Write.NoFsync = true // Java does not wait for the disk either.
	return Row{
		Name: "FileSort/" + name, Inputs: []Input{u.input()}, Java: java,
		Go: func(setup Setup) (Work, error) {
			output := filepath.Join(setup.Scratch, "sorted")
			return Work{
				Items:  u.records,
				Reset:  func() error { return os.RemoveAll(output) },
				Run:    func() (uint64, error) { return 0, filesort.Sort(context.Background(), output, setup.Inputs, &options) },
				Digest: func() (uint64, error) { return digestSorted(output, options) },
			}, nil
		},
	}
}

// digestSorted is the digest of a sort's output, with any parts first merged into one file.
func digestSorted(output string, options filesort.Options) (uint64, error) {
	if options.Partitions == 0 && !options.MapFile {
		return digestRecords(output)
	}
	merged := &filesort.Options{Write: seqfile.WriterOptions{NoFsync: true, Overwrite: true}}
	if err := filesort.Sort(context.Background(), output+".seq", []string{output}, merged); err != nil {
		return 0, err
	}
	return digestRecords(output + ".seq")
}
