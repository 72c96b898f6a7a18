package bench

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gowritable/writable/bench/internal/generated"
	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/rawsort"
	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/codec/schema/field"
)

// sortSurvey times sorting, and the tasks of a job.
func sortSurvey(size Size) []Row {
	return slices.Concat(keySortSurvey(size), fileSortSurvey(size), pipesSurvey(size))
}

// tinyKeys is how many keys a tiny sort has. A batch is many such sorts, each of other keys.
const tinyKeys = 100

// appendCyrillic appends words whose letters take two bytes each, the first nearly always the same.
func (p prose) appendCyrillic(b []byte, length int) []byte {
	for _, letter := range p.appendWords(nil, length/2) {
		b = append(b, string('а'+rune(letter%32))...)
	}
	return b
}

// appendVisit appends a key of seven fields, of which the first repeats and the second decides.
func (p prose) appendVisit(b []byte) []byte {
	b, _ = codec.Append(b, &generated.Visit{ // Only a word of 64 KiB would fail.
		Site: p.appendWord(nil), At: 1_700_000_000_000 + p.r.Int64N(1<<35), User: p.r.Int64(),
		Status: 200, Agent: field.UTF(p.appendWord(nil)), Seconds: p.r.Float64(),
	})
	return b
}

func visitLayout() *schema.Type { return schema.MustParse(generated.Visit{}.Layout()) }

func keySortSurvey(size Size) []Row {
	shapes := keyShapes()
	named := func(name string) shape {
		return shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })]
	}
	long, words, urls := named("type=Long"), named("type=Text/values=words"), named("type=Text/values=urls")
	random, pair := named("type=Text/values=random"), named("type=VLongPair")
	cyrillic := shape{"type=Text/values=cyrillic", words.kind, 1, eachText(func(p prose, b []byte) []byte {
		return p.appendCyrillic(b, 8+p.r.IntN(56))
	})}
	visit := shape{"type=Visit", kind{javaType: generated.Visit{}.JavaClass()}, 1, func(r *rand.Rand) generator {
		p := newProse(r)
		return func(b []byte, _ int) ([]byte, error) { return p.appendVisit(b), nil }
	}}
	visit.class, _ = codec.Lookup(visit.javaType)

	var rows []Row
	// add sorts on one core, as Java does.
	add := func(call, order string, c codec.Comparator, s shape, group int) {
		n, input, java := size.of(sortKeys/2), "large", inMemory("Sort", s.javaType, "raw")
		if order == "deserializing" {
			java.Args[1] = "object"
		}
		if group > 0 {
			n, input, java.Args = size.of(sortKeys/20), "tiny-"+strconv.Itoa(group), append(java.Args, strconv.Itoa(group))
		} else {
			group = n
		}
		rows = append(rows, Row{
			Name:   "SortKeys/call=" + call + "/order=" + order + "/" + s.name + "/input=" + input,
			Inputs: []Input{s.input(n)}, OneCore: true, Java: java,
			Go: func(setup Setup) (Work, error) { return keySortWork(setup, call, c, group) },
		})
	}
	for _, call := range []string{"Sort", "Sorter.Sort", "SortIndex"} {
		add(call, "own", cyrillic.class.Comparator, cyrillic, 0)
		add(call, "own", words.class.Comparator, words, tinyKeys)
		add(call, "own", long.class.Comparator, long, 10)
	}
	add("External", "own", cyrillic.class.Comparator, cyrillic, 0)
	add("External", "own", long.class.Comparator, long, 0)
	for _, s := range []shape{long, random, words, urls, pair} {
		add("SortIndex", "compare", codec.Comparator{Compare: s.class.Compare}, s, 0)
	}
	add("SortIndex", "compare", codec.Comparator{Compare: words.class.Compare}, words, tinyKeys)
	add("SortIndex", "prefix", codec.Comparator{Compare: urls.class.Compare, Prefix: urls.class.Prefix}, urls, 0)
	for _, s := range []shape{long, words, visit} {
		add("SortIndex", "deserializing", s.class.DeserializingComparator(), s, 0)
	}
	add("SortIndex", "deserializing", words.class.DeserializingComparator(), words, tinyKeys)
	add("SortIndex", "layout", schema.MustParse("{a:vlong,b:vlong}").Class().Comparator, pair, 0)
	for _, group := range []int{0, tinyKeys} {
		add("SortIndex", "layout", visitLayout().Class().Comparator, visit, group)
		add("SortIndex", "generated", visit.class.Comparator, visit, group)
	}
	tinyPairs := prefixSortRow("", size.of(sortKeys/20), 1, tinyKeys)
	tinyPairs.Name, tinyPairs.Java.Args = "SortKeys/call=SortPairs/input=tiny-100", []string{strconv.Itoa(tinyKeys)}
	rows = append(rows, tinyPairs)

	// Java sorts on disk only from file to file, which the FileSort rows time. These show what it adds to set
	// up an External, to merge runs once, and to merge them in passes.
	beside := func(name, call, baseline string, c codec.Comparator, input Input, group int) {
		work := func(call string) func(Setup) (Work, error) {
			return func(s Setup) (Work, error) { return keySortWork(s, call, c, group) }
		}
		rows = append(rows, Row{
			Name:   "SortKeys/call=" + call + "/" + name + "/beside=" + baseline,
			Inputs: []Input{input}, Go: work(call), Baseline: work(baseline),
		})
	}
	beside("input=tiny", "External", "Sort", words.class.Comparator, words.input(size.of(sortKeys/200)), tinyKeys)
	n := size.of(sortKeys / 2)
	for _, call := range []string{"External-spilling", "External-passes"} {
		beside(long.name, call, "External", long.class.Comparator, long.input(n), n)
		beside(cyrillic.name, call, "External", cyrillic.class.Comparator, cyrillic.input(n), n)
		beside("order=compare/"+urls.name, call, "External", codec.Comparator{Compare: urls.class.Compare}, urls.input(n), n)
	}
	return rows
}

// keySortWork sorts the keys, a group at a time, by the named call of package rawsort.
func keySortWork(s Setup, call string, c codec.Comparator, group int) (Work, error) {
	k, err := readKeys(s.Inputs[0])
	if err != nil {
		return Work{}, err
	}
	if call == "SortIndex" {
		return indexSortWork(k, c, 1, group)
	}
	sorted := make([][]byte, k.count())
	var sorter rawsort.Sorter
	options := rawsort.Options{TempDir: s.Scratch}
	switch call {
	case "External-spilling":
		options.Memory = max(int64(len(k.data))/4, rawsort.MinMemory)
	case "External-passes":
		options.Memory = 16 * rawsort.MinMemory
	}
	return Work{
		Items: len(sorted),
		Reset: func() error {
			for i := range sorted {
				sorted[i] = k.at(i)
			}
			return nil
		},
		Run: func() (uint64, error) {
			for keys := range slices.Chunk(sorted, group) {
				switch call {
				case "Sort":
					rawsort.Sort(keys, c)
				case "Sorter.Sort":
					sorter.Sort(keys, c)
				default:
					if err := sortExternally(keys, k.data, c, options); err != nil {
						return 0, err
					}
				}
			}
			return crc(sorted[len(sorted)/2]), nil
		},
		Digest: func() (uint64, error) { return crc(slices.Concat(sorted...)), nil },
	}, nil
}

// sortExternally sorts keys, which lie in data, as records whose values are their offsets there.
func sortExternally(keys [][]byte, data []byte, c codec.Comparator, options rawsort.Options) (err error) {
	sort, err := rawsort.NewExternal(context.Background(), c, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sort.Close()) }()
	var offset [4]byte
	for _, key := range keys {
		binary.LittleEndian.PutUint32(offset[:], uint32(cap(data)-cap(key)))
		if err := sort.Add(0, key, offset[:]); err != nil {
			return err
		}
	}
	next := 0
	return sort.Each(func(_ int, key, offset []byte) error {
		keys[next] = data[binary.LittleEndian.Uint32(offset):][:len(key)]
		next++
		return nil
	})
}
