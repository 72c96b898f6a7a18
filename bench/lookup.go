package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/mapfile"
	"github.com/gowritable/writable/codec/seqfile"
)

// lookupRows gets random keys from a MapFile that is already open.
func lookupRows(size Size) []Row {
	records := size.of(1_000_000)
	return []Row{
		lookupRow(format{compression: seqfile.None}, records, size.of(10_000)),
		lookupRow(blockSnappy, records, size.of(250)), // in Java each one decompresses a block
	}
}

func lookupRow(f format, records, lookups int) Row {
	// One key in ten is not there.
	wanted := keysInput(fmt.Sprint("lookups-in-", records), lookups, each(func(b []byte, r *rand.Rand) []byte {
		key := recordKey(r.IntN(records))
		if r.IntN(10) == 0 {
			key += "x"
		}
		return codec.AppendText(b, key)
	}))
	return Row{
		Name: "Lookup/" + f.name(), Inputs: []Input{wanted, f.mapFileInput(records)}, Java: Java{Class: javaPackage + "Lookup"},
		Go: func(s Setup) (Work, error) {
			_, keys, err := readTexts(s.Inputs[0])
			if err != nil {
				return Work{}, err
			}
			value := new(codec.Text)
			return withFreshReader(len(keys), func() (*mapfile.Reader, error) { return mapfile.Open(s.Inputs[1], nil) },
				func(r *mapfile.Reader) (uint64, error) { return sumFound(r, keys, value) })
		},
	}
}

// mapFileInput is a MapFile of n records.
func (f format) mapFileInput(n int) Input {
	return Input{fmt.Sprintf("%s-%s-%d.map", f.compression, f.codecName, n), func(dir string) error { return f.writePart(dir, n, 0, 1) }}
}

// partsInput is a job's folder of MapFiles, which share n records as HashPartitioner has it.
func (f format) partsInput(n, parts int) Input {
	return Input{fmt.Sprintf("%s-%s-%d-in-%d.maps", f.compression, f.codecName, n, parts), func(dir string) error {
		err := os.Mkdir(dir, 0o777)
		for part := 0; part < parts && err == nil; part++ {
			err = f.writePart(filepath.Join(dir, fmt.Sprintf("part-r-%05d", part)), n, part, parts)
		}
		return err
	}}
}

func (f format) writePart(dir string, n, part, parts int) error {
	w, err := mapfile.Create(dir, f.header(), &mapfile.WriterOptions{Data: seqfile.WriterOptions{NoFsync: true}})
	if err != nil {
		return err
	}
	defer w.Abort()
	err = eachRecord(n, func(key, value []byte) error {
		if text, _ := codec.ConsumeText(key); codec.HashPartition(codec.Text(text).HashCode(), parts) != part {
			return nil
		}
		return w.AppendRaw(key, value)
	})
	if err != nil {
		return err
	}
	return w.Close()
}

// readTexts reads a keys file of Text, and also gives its keys as objects.
func readTexts(path string) (*keys, []codec.Writable, error) {
	k, err := readKeys(path)
	if err != nil {
		return nil, nil, err
	}
	texts, err := objects(textKind().class, k)
	return k, texts, err
}

// A getter is one MapFile or a job's folder of them.
type getter interface {
	Get(key, value codec.Writable) (found bool, err error)
}

func sumFound(r getter, keys []codec.Writable, value *codec.Text) (sum uint64, err error) {
	for _, key := range keys {
		found, err := r.Get(key, value)
		if err != nil {
			return 0, err
		}
		if found {
			sum += summary(*value)
		}
	}
	return sum, nil
}
