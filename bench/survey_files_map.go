package bench

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/mapfile"
	"github.com/gowritable/writable/codec/seqfile"
)

func mapFileRows(size Size) []Row {
	records := size.of(500_000)
	plain, snappy, tiny := stored(seqfile.None, "", records), stored(seqfile.Block, "snappy", records), stored(seqfile.None, "", 3)
	zlibBlocks, zlibValues := stored(seqfile.Block, "deflate", records), stored(seqfile.Record, "deflate", records/10)
	rows := []Row{
		fileJob{tinyRecords, tiny, viaPath, size.of(20)}.writeRow("MapWrite", "mapfile", true),
		fileJob{proseRecords, plain, viaPath, 1}.writeRow("MapWrite", "mapfile", true),
		fileJob{proseRecords, snappy, viaPath, 1}.writeRow("MapWrite", "mapfile", true),
	}
	for _, l := range []lookups{
		{"MapOpen/input=tiny", "open", tiny, randomKeys, 200},
		{"MapOpen/input=large", "open", plain, randomKeys, 50},
		{"MapScan", "scan", plain, randomKeys, 0},
		{"MapScan", "scan", snappy, randomKeys, 0},
		{"MapGet/keys=random", "get", zlibBlocks, randomKeys, 40},
		{"MapGet/keys=random", "get", zlibValues, randomKeys, 5000},
		{"MapGet/keys=ascending", "get", plain, ascendingKeys, 10_000},
		{"MapGet/keys=ascending", "get", snappy, ascendingKeys, 250},
		{"MapGet/keys=missing", "get", plain, missingKeys, 10_000},
		{"MapGet/keys=missing", "get", snappy, missingKeys, 250},
		{"MapClosest/keys=missing", "closest", plain, missingKeys, 10_000},
		{"MapClosest/keys=missing", "closest", snappy, missingKeys, 250},
		{"MapParts/keys=random", "parts", plain, randomKeys, 10_000},
		{"MapParts/keys=missing", "parts", plain, missingKeys, 10_000},
		{"MapParts/keys=missing/partitioner=hash", "hashed", plain, missingKeys, 10_000},
	} {
		l.count = size.of(l.count)
		rows = append(rows, l.row())
	}
	return rows
}

const partCount = 8

// A keyChoice gives key i to look up among some records.
type keyChoice struct {
	name string
	key  func(r *rand.Rand, i, records int) string
}

var (
	randomKeys    = keyChoice{"random", func(r *rand.Rand, _, records int) string { return recordKey(r.IntN(records)) }}
	missingKeys   = keyChoice{"missing", func(r *rand.Rand, _, records int) string { return recordKey(r.IntN(records)) + "x" }}
	ascendingKeys = keyChoice{"ascending", func(_ *rand.Rand, i, _ int) string { return recordKey(4 * i) }}
)

// lookups is a row that reads MapFiles. The way is get, closest, open (and get one key), scan,
// parts, or hashed: parts whose partitioner is known, as it must be in Java.
type lookups struct {
	operation, way string
	format
	choice keyChoice
	count  int
}

func (l lookups) row() Row {
	wanted := keysInput(fmt.Sprint(l.choice.name, "-in-", l.records), l.count, func(r *rand.Rand) generator {
		return func(b []byte, i int) ([]byte, error) {
			return codec.AppendText(b, l.choice.key(r, i, l.records)), nil
		}
	})
	folder, way := l.mapFileInput(l.records), l.way
	if way == "parts" || way == "hashed" {
		folder, way = l.partsInput(l.records, partCount), "parts"
	}
	return Row{
		Name: l.operation + "/" + l.name(), Inputs: []Input{wanted, folder},
		Java: Java{Class: javaPackage + "ReadMapFile", Args: []string{way}, JVM: fmt.Sprint("ReadMapFile", way, l.compression)},
		Go:   l.prepare,
	}
}

func (l lookups) prepare(s Setup) (Work, error) {
	raw, keys, err := readTexts(s.Inputs[0])
	if err != nil {
		return Work{}, err
	}
	dir, value := s.Inputs[1], new(codec.Text)
	open := func() (*mapfile.Reader, error) { return mapfile.Open(dir, nil) }
	switch l.way {
	case "parts", "hashed":
		return withFreshReader(len(keys), func() (*mapfile.Parts, error) { return openAllParts(dir, l.way == "hashed") },
			func(p *mapfile.Parts) (uint64, error) { return sumFound(p, keys, value) })
	case "closest":
		return withFreshReader(len(keys), open, func(r *mapfile.Reader) (uint64, error) { return sumClosest(r, raw, value) })
	case "scan":
		return withFreshReader(l.records, open, sumMapFile)
	case "get":
		return withFreshReader(len(keys), open, func(r *mapfile.Reader) (uint64, error) { return sumFound(r, keys, value) })
	}
	once := func(i int) (uint64, error) {
		r, err := open()
		if err != nil {
			return 0, err
		}
		sum, err := sumFound(r, keys[i:i+1], value)
		return sum, errors.Join(err, r.Close())
	}
	return Work{Items: len(keys), Run: func() (uint64, error) { return sumTimes(len(keys), once) }}, nil
}

// openAllParts has the parts read their indexes, as Java's have after its warm-up.
func openAllParts(dir string, hashed bool) (*mapfile.Parts, error) {
	p, err := mapfile.OpenParts(dir, &mapfile.ReaderOptions{HashPartitioned: hashed})
	for i := 0; i < partCount && err == nil; i++ { // These keys hash to one part each.
		_, err = p.Get(&codec.Text{byte(i)}, nil)
	}
	return p, err
}

// withFreshReader opens a reader for each batch, which must not find the blocks of the last one in its cache.
func withFreshReader[R io.Closer](items int, open func() (R, error), run func(R) (uint64, error)) (Work, error) {
	r, err := open()
	return Work{
		Items: items,
		Reset: func() error {
			fresh, err := open()
			if err != nil {
				return err
			}
			stale := r
			r = fresh
			return stale.Close()
		},
		Run:   func() (uint64, error) { return run(r) },
		Close: func() error { return r.Close() },
	}, err
}

func sumClosest(r *mapfile.Reader, keys *keys, value *codec.Text) (sum uint64, err error) {
	for i := range keys.count() {
		if r.Seek(keys.at(i)); r.Next() {
			err = r.Decode(nil, value)
			sum += summary(*value)
		}
		if err != nil || r.Err() != nil {
			return 0, errors.Join(err, r.Err())
		}
	}
	return sum, nil
}

func sumMapFile(r *mapfile.Reader) (sum uint64, err error) {
	key, value := new(codec.Text), new(codec.Text)
	for r.Next() {
		if err := r.Decode(key, value); err != nil {
			return 0, err
		}
		sum += summary(*value)
	}
	return sum, r.Err()
}
