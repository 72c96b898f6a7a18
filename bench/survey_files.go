package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/seqfile"
)

// fileSurvey times SequenceFiles, codecs and MapFiles.
func fileSurvey(size Size) []Row {
	var read, write []Row
	for _, j := range rawFileJobs(size) {
		read, write = append(read, j.scanRow("FileRead", "raw", sumRaw)), append(write, j.writeRow("FileWrite", "create", false))
	}
	return slices.Concat(read, write, typedFileRows(size), damageAndAppendRows(size), codecRows(size), mapFileRows(size))
}

// A recordSet is records of one shape.
type recordSet struct {
	name       string
	key, value codec.Writable               // of the two classes
	start      func(r *rand.Rand) generator // makes keys and values in turn
}

var (
	proseRecords = recordSet{"prose", new(codec.Text), new(codec.Text), recordValues}
	tinyRecords  = recordSet{"tiny", new(codec.Text), new(codec.Text), recordValues}
	intRecords   = numbered("ints", new(codec.NullWritable), func(b []byte, _ prose) []byte { return b })
	hugeRecords  = numbered("huge", new(codec.BytesWritable), func(b []byte, p prose) []byte {
		return codec.AppendBytes(b, p.appendWords(nil, 4<<20))
	})
	noiseRecords = numbered("noise", new(codec.BytesWritable), func(b []byte, p prose) []byte {
		return codec.AppendBytes(b, appendRandom(nil, p.r, 1000))
	})
	repeatRecords = numbered("repeats", new(codec.Text), func(b []byte, p prose) []byte {
		return codec.AppendText(b, strings.Repeat(p.vocabulary[p.r.IntN(4)], 50))
	})
	chineseRecords = numbered("non-ascii", new(codec.Text), func(b []byte, p prose) []byte {
		text := make([]rune, 50+p.r.IntN(100))
		for i := range text {
			text[i] = '一' + rune(p.rank.Uint64()%3000)
		}
		return codec.AppendText(b, string(text))
	})
)

// numbered is records with ascending IntWritable keys.
func numbered(name string, value codec.Writable, appendValue func([]byte, prose) []byte) recordSet {
	return recordSet{name, new(codec.IntWritable), value, func(r *rand.Rand) generator {
		p := newProse(r)
		return func(b []byte, i int) ([]byte, error) {
			if i%2 == 0 {
				return codec.AppendInt(b, int32(3*i+r.IntN(6))), nil
			}
			return appendValue(b, p), nil
		}
	}}
}

// The places where a file is kept.
const (
	viaPath   = "path"
	viaCRC    = "crc"    // a path, with a sidecar
	viaStream = "stream" // memory, behind io.Reader and io.Writer
)

// A fileJob is a file, and how often a batch reads or writes it. If that is more than once, an
// item is a file and not a record.
type fileJob struct {
	set recordSet
	format
	via   string
	times int
}

func stored(compression seqfile.Compression, codecName string, records int) format {
	return format{compression, codecName, records}
}

func rawFileJobs(size Size) []fileJob {
	const none, record, block = seqfile.None, seqfile.Record, seqfile.Block
	var jobs []fileJob
	large := func(set recordSet, via string, formats ...format) {
		for _, f := range formats {
			f.records = size.of(f.records)
			jobs = append(jobs, fileJob{set, f, via, 1})
		}
	}
	tiny := func(via string, times int, f format) {
		jobs = append(jobs, fileJob{tinyRecords, stored(f.compression, f.codecName, 3), via, size.of(times)})
	}
	for _, f := range formats {
		tiny(viaStream, min(max(f.records/1000, 20), 200), f)
	}
	tiny(viaPath, 50, format{})
	tiny(viaCRC, 50, format{})
	large(proseRecords, viaStream, stored(none, "", 500_000), stored(block, "snappy", 500_000))
	large(proseRecords, viaCRC, stored(none, "", 500_000))
	large(intRecords, viaPath, stored(none, "", 1_000_000), stored(block, "lz4", 2_000_000), stored(record, "deflate", 40_000))
	large(hugeRecords, viaPath, stored(none, "", 16), stored(block, "snappy", 12), stored(record, "deflate", 2))
	large(noiseRecords, viaPath, stored(block, "snappy", 50_000), stored(block, "deflate", 10_000))
	large(repeatRecords, viaPath, stored(block, "lz4", 200_000), stored(block, "deflate", 100_000))
	large(chineseRecords, viaPath, stored(block, "zstd", 50_000), stored(record, "deflate", 15_000))
	return jobs
}

func typedFileRows(size Size) []Row {
	var each, all, write []Row
	for _, f := range []format{stored(seqfile.None, "", size.of(500_000)), stored(seqfile.Block, "snappy", size.of(500_000))} {
		text := fileJob{proseRecords, f, viaPath, 1}
		each = append(each, text.scanRow("FileEach", "each", sumEach[codec.Text, codec.Text]))
		all = append(all, text.scanRow("FileAll", "all", sumAll[codec.Text, codec.Text]))
		write = append(write, text.writeRow("FileWriteTyped", "create", true))
	}
	ints := fileJob{intRecords, stored(seqfile.Block, "lz4", size.of(2_000_000)), viaPath, 1}
	each = append(each, ints.scanRow("FileEach", "each", sumEach[codec.IntWritable, codec.NullWritable]))
	all = append(all, ints.scanRow("FileAll", "all", sumAll[codec.IntWritable, codec.NullWritable]))
	write = append(write, ints.writeRow("FileWriteTyped", "create", true))
	huge := fileJob{hugeRecords, stored(seqfile.None, "", size.of(16)), viaPath, 1}
	each = append(each, huge.scanRow("FileEach", "each", sumEach[codec.IntWritable, codec.BytesWritable]))
	return slices.Concat(each, all, write)
}

func damageAndAppendRows(size Size) []Row {
	var splits, salvage []Row
	plain := fileJob{proseRecords, stored(seqfile.None, "", size.of(500_000)), viaPath, 1}
	for _, j := range []fileJob{plain, {proseRecords, stored(seqfile.Block, "snappy", plain.records), viaPath, 1}} {
		splits, salvage = append(splits, j.splitsRow()), append(salvage, j.salvageRow())
	}
	tiny, few := fileJob{tinyRecords, stored(seqfile.None, "", 3), viaPath, size.of(50)}, plain
	few.set.name, few.records = "few-to-large", 3
	return slices.Concat(splits, salvage, []Row{tiny.appendRow(tiny), plain.appendRow(plain), few.appendRow(plain)})
}

func (j fileJob) rowName(operation string) string {
	return fmt.Sprintf("%s/input=%s/via=%s/%s", operation, j.set.name, j.via, j.name())
}

func (j fileJob) items() int {
	if j.times > 1 {
		return j.times
	}
	return j.records
}

// javaSide shares a JVM among the rows that differ only in their compression. Where records are
// small, and Hadoop's own code is most of the time, only the codec may differ.
func (j fileJob) javaSide(class, way string, args ...string) Java {
	jvm := class + way + j.via + j.set.name
	if j.set.name == proseRecords.name || j.set.name == intRecords.name {
		jvm += j.compression.String()
	}
	return Java{Class: javaPackage + class, Args: append([]string{way, j.via, strconv.Itoa(j.times)}, args...), JVM: jvm}
}

func (j fileJob) header() seqfile.Header {
	h := j.format.header()
	h.KeyClass, h.ValueClass = j.set.key.JavaClass(), j.set.value.JavaClass()
	return h
}

// recordsInput is the keys and values in turn.
func (j fileJob) recordsInput() Input { return keysInput(j.set.name, 2*j.records, j.set.start) }

// fileInput is the SequenceFile.
func (j fileJob) fileInput() Input {
	name := fmt.Sprintf("%s-%s-%s-%d-%t.seq", j.set.name, j.compression, j.codecName, j.records, j.via == viaCRC)
	return Input{name, func(path string) error {
		w, err := seqfile.Create(path, j.header(), &seqfile.WriterOptions{NoFsync: true, Checksum: j.via == viaCRC})
		if err != nil {
			return err
		}
		defer w.Abort()
		next := j.set.start(seeded(j.set.name))
		for i := range j.records {
			key, _ := next(nil, 2*i)
			value, _ := next(nil, 2*i+1)
			if err := w.AppendRaw(key, value); err != nil {
				return err
			}
		}
		return w.Close()
	}}
}
