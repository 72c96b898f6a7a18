package bench

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"unicode/utf8"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/mapfile"
	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/codec/seqfile"
	"github.com/gowritable/writable/internal/records"
)

// A corpus is records of one shape, with keys that ascend.
type corpus struct {
	name       string
	key, value string // layouts; a key is text or long
	records    int
	// appendValue appends a serialized value.
	appendValue func(b []byte, p prose) []byte
	// noJava is set if hadoop fs -text has no class to read the values with.
	noJava bool
}

// Most corpora take about 50 MB at full size. Java is slow to print bytes.
var (
	proseCorpus = corpus{name: "prose", key: "text", value: "text", records: 500_000, appendValue: appendProse}
	longsCorpus = corpus{name: "longs", key: "long", value: "long", records: 2_000_000, appendValue: func(b []byte, p prose) []byte {
		return codec.AppendLong(b, p.r.Int64()>>p.r.IntN(64))
	}}
	bytesCorpus = corpus{name: "bytes", key: "text", value: "bytes", records: 60_000, appendValue: func(b []byte, p prose) []byte {
		return codec.AppendBytes(b, appendRandom(nil, p.r, 100+p.r.IntN(200)))
	}}
	nonASCIICorpus = corpus{name: "non-ascii", key: "text", value: "text", records: 400_000, appendValue: appendNonASCII}
	arraysCorpus   = corpus{name: "arrays", key: "long", value: "array<int>", records: 120_000, appendValue: appendIntArray, noJava: true}
	mapsCorpus     = corpus{name: "wide-maps", key: "long", value: "map", records: 10_000, appendValue: appendWideMap}
	tinyCorpus     = corpus{name: "tiny", key: "text", value: "text", records: 3, appendValue: appendProse}
	// gbkCorpus has characters from the rows of GBK that are full.
	gbkCorpus = corpus{name: "gbk", key: "text", value: "text", records: 200_000, appendValue: func(b []byte, p prose) []byte {
		var text []byte
		for range 26 + p.r.IntN(31) {
			text = append(text, byte(0xb0+p.r.IntN(0x27)), byte(0xa1+p.r.IntN(0x5e)))
		}
		return codec.AppendText(b, text)
	}}

	corpora = []corpus{
		proseCorpus,
		nonASCIICorpus,
		{name: "escapes", key: "text", value: "text", records: 500_000, appendValue: appendEmbeddedJSON},
		{name: "huge", key: "text", value: "text", records: 6, appendValue: func(b []byte, p prose) []byte {
			return codec.AppendText(b, p.appendWords(nil, 8<<20))
		}},
		bytesCorpus,
		longsCorpus,
		{name: "doubles", key: "long", value: "double", records: 2_000_000, appendValue: func(b []byte, p prose) []byte {
			return codec.AppendDouble(b, p.r.NormFloat64()*1000)
		}},
		mapsCorpus,
		arraysCorpus,
		{name: "structs", key: "long", value: "{station:text,at:vlong,reading:double,valid:boolean,note:optional<text>}",
			records: 800_000, appendValue: appendReading, noJava: true},
	}
)

func appendProse(b []byte, p prose) []byte {
	return codec.AppendText(b, p.appendWords(nil, 52+p.r.IntN(61)))
}

// appendNonASCII gives each word one of three scripts: Latin, Cyrillic or Chinese.
func appendNonASCII(b []byte, p prose) []byte {
	var text []byte
	for len(text) < 90 {
		first := [...]rune{'a', 'а', '一'}[p.r.IntN(3)]
		for _, letter := range p.appendWord(nil) {
			text = utf8.AppendRune(text, first+rune(letter-'a'))
		}
		text = append(text, ' ')
	}
	return codec.AppendText(b, text)
}

// appendEmbeddedJSON makes a Text that is itself JSON, so that a fifth of its bytes need escapes.
func appendEmbeddedJSON(b []byte, p prose) []byte {
	text := []byte{'{'}
	for len(text) < 70 {
		text = append(p.appendWord(append(p.appendWord(append(text, '"')), `":"`...)), `",`...)
	}
	text[len(text)-1] = '}'
	return codec.AppendText(b, text)
}

func appendIntArray(b []byte, p prose) []byte {
	n := 50 + p.r.IntN(100)
	b = codec.AppendInt(b, int32(n))
	for range n {
		b = codec.AppendInt(b, p.r.Int32()>>p.r.IntN(32))
	}
	return b
}

func appendWideMap(b []byte, p prose) []byte {
	var m codec.MapWritable
	for i := range 200 {
		key := strconv.AppendInt(p.appendWord(nil), int64(i), 10)
		m.Entries = append(m.Entries, codec.MapEntry{Key: codec.NewText(key), Value: new(codec.LongWritable(p.r.Int32N(100_000)))})
	}
	b, _ = codec.Append(b, &m) // Stock classes always fit.
	return b
}

func appendReading(b []byte, p prose) []byte {
	b = codec.AppendVLong(codec.AppendText(b, p.appendWord(nil)), 1_700_000_000_000+p.r.Int64N(1e10))
	b = codec.AppendBoolean(codec.AppendDouble(b, float64(p.r.IntN(8000)-3000)/100), p.r.IntN(8) > 0)
	if p.r.IntN(2) == 0 {
		return codec.AppendBoolean(b, false)
	}
	return codec.AppendText(codec.AppendBoolean(b, true), p.appendWords(nil, 20))
}

// at returns c with the records of a size.
func (c corpus) at(size Size) corpus {
	c.records = min(c.records, size.of(c.records))
	return c
}

func (c corpus) layouts() records.Layouts {
	return records.Layouts{Key: schema.MustParse(c.key), Value: schema.MustParse(c.value)}
}

// typeFlags tell a command the layouts, under a class name where they have none.
func (c corpus) typeFlags() []string {
	if c.noJava {
		return []string{"--key", c.key, "--value", "bench.Value=" + c.value}
	}
	return []string{"--key", c.key, "--value", c.value}
}

func (c corpus) header(f format) seqfile.Header {
	h, layouts := f.header(), c.layouts()
	if h.KeyClass, h.ValueClass = layouts.Key.JavaClass(), layouts.Value.JavaClass(); c.noJava {
		h.ValueClass = "bench.Value"
	}
	return h
}

// each passes on the serialized records.
func (c corpus) each(use func(key, value []byte) error) error {
	p := newProse(seeded(c.name))
	var key, value []byte
	for i := range c.records {
		if key = codec.AppendLong(key[:0], int64(i)*7919); c.key == "text" {
			key = codec.AppendText(key[:0], recordKey(i))
		}
		value = c.appendValue(value[:0], p)
		if err := use(key, value); err != nil {
			return err
		}
	}
	return nil
}

func (c corpus) input(suffix string, create func(path string) error) Input {
	return Input{fmt.Sprintf("corpus-%s-%d%s", c.name, c.records, suffix), create}
}

// file is c as a SequenceFile.
func (c corpus) file(f format) Input {
	return c.input(fmt.Sprintf("-%s%s.seq", f.compression, f.codecName), func(path string) error {
		w, err := seqfile.Create(path, c.header(f), &seqfile.WriterOptions{NoFsync: true})
		if err != nil {
			return err
		}
		defer w.Abort()
		return errors.Join(c.each(w.AppendRaw), w.Close())
	})
}

// mapFile is c as an uncompressed MapFile.
func (c corpus) mapFile() Input {
	return c.input(".map", func(path string) error {
		w, err := mapfile.Create(path, c.header(format{}), &mapfile.WriterOptions{Data: seqfile.WriterOptions{NoFsync: true}})
		if err != nil {
			return err
		}
		defer w.Abort()
		return errors.Join(c.each(w.AppendRaw), w.Close())
	})
}

// parts is c as a job's output, in BLOCK Snappy files of perPart records.
func (c corpus) parts(perPart int) Input {
	return c.input(".parts", func(dir string) error {
		if err := os.Mkdir(dir, 0o777); err != nil {
			return err
		}
		var w *seqfile.Writer
		header, done := c.header(blockSnappy), 0
		return c.each(func(key, value []byte) (err error) {
			if done%perPart == 0 {
				path := filepath.Join(dir, fmt.Sprintf("part-r-%05d", done/perPart))
				if w, err = seqfile.Create(path, header, &seqfile.WriterOptions{NoFsync: true}); err != nil {
					return err
				}
			}
			err = w.AppendRaw(key, value)
			if done++; err != nil || done%perPart == 0 || done == c.records {
				return errors.Join(err, w.Close())
			}
			return nil
		})
	})
}

// printed is c as cat prints it.
func (c corpus) printed(f records.Format) Input {
	return c.input("."+string(f), func(path string) error { return c.save(path, records.NewPrinter(f, c.layouts()).Append) })
}

// spelled is a file of what spell appends for each record.
func (c corpus) spelled(suffix string, spell func(dst, key, value []byte) []byte) Input {
	return c.input(suffix, func(path string) error {
		return c.save(path, func(dst, key, value []byte) ([]byte, error) { return spell(dst, key, value), nil })
	})
}

func (c corpus) save(path string, spell func(dst, key, value []byte) ([]byte, error)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	err = c.each(func(key, value []byte) error {
		spelling, err := spell(out.AvailableBuffer(), key, value)
		if err == nil {
			_, err = out.Write(spelling)
		}
		return err
	})
	return errors.Join(err, out.Flush(), file.Close())
}
