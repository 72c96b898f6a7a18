package bench

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gowritable/writable/codec"
)

// valueSurvey times each way to read, write, compare, hash or print a value in memory.
func valueSurvey(size Size) []Row {
	rows := typedRows(size)
	for _, s := range specimens(size) {
		for name := range strings.FieldsSeq(s.operations) {
			rows = append(rows, s.row(name, size))
		}
	}
	return rows
}

// valueOperations gives each operation's word in Values.java, and its Go side.
var valueOperations = map[string]struct {
	java    string
	prepare func(*trial) Work
}{
	"WritableEncode": {"write", (*trial).write},
	"StreamEncode":   {"writeStream", (*trial).writeStream},
	"Append":         {"write", (*trial).append},
	"EncodeOne":      {"write", (*trial).encodeOne},
	"Marshal":        {"writeEach", (*trial).marshal},
	"WritableDecode": {"read", (*trial).read},
	"StreamDecode":   {"readStream", (*trial).readStream},
	"Unmarshal":      {"readEach", (*trial).unmarshal},
	"DecodeOne":      {"read", (*trial).decodeOne},
	"DecodeNew":      {"readNew", (*trial).readNew},
	"Print":          {"print", (*trial).print},
	"Hash":           {"hash", (*trial).hash},
	"CompareTo":      {"compareTo", (*trial).compareTo},
	"MapGet":         {"get", (*trial).get},
	"IndexedGet":     {"get", (*trial).indexedGet},
	"MapPut":         {"put", (*trial).put},
}

func (s specimen) row(name string, size Size) Row {
	shape := s.shape(size)
	if name == "Compare" {
		row := compareRow(name, shape, batch(size), "raw", s.class.Comparator)
		row.Name = name + "/" + s.name()
		return row
	}
	operation := valueOperations[name]
	side := func(prepare func(*trial) Work) func(Setup) (Work, error) {
		return withKeys(func(k *keys) (Work, error) {
			t := &trial{keys: k, class: s.class, last: s.class.New(), compressed: s.compressed}
			var err error
			if !strings.HasPrefix(operation.java, "read") {
				t.values, err = objects(s.class, k)
			}
			work := prepare(t)
			work.Items = cmp.Or(work.Items, k.count())
			return work, err
		})
	}
	row := Row{Name: name + "/" + s.name(), Inputs: []Input{shape.input(batch(size))}, Go: side(operation.prepare)}
	if s.java == "" {
		row.Name, row.Baseline = row.Name+"/beside=scan", side((*trial).scan)
		return row
	}
	row.Java = Java{Class: javaPackage + "Values", Args: []string{operation.java, s.java, strconv.FormatBool(!s.compressed)}}
	if !strings.HasSuffix(operation.java, "Stream") { // a second kind of stream would spoil the others' profile
		row.Java.JVM = fmt.Sprintf("values-%s-%s", s.kind, s.input)
	}
	return row
}

// A trial is the values of one row. Its methods are the Go sides of the operations.
type trial struct {
	*keys
	class      *codec.Class
	values     []codec.Writable // for the operations that do not read
	last       codec.Writable   // what was read or built last
	compressed bool             // Java writes other bytes
}

// scan copies the bytes of each value, which is the least that reading or writing can cost.
func (t *trial) scan() Work {
	var held []byte
	return Work{Run: func() (sum uint64, _ error) {
		for i := range t.count() {
			held = append(held[:0], t.at(i)...)
			sum += summary(held)
		}
		return sum, nil
	}}
}

func (t *trial) writing(encode func(b []byte) ([]byte, error)) Work {
	work := encodeWork(t.keys, encode)
	if run := work.Run; t.compressed {
		work.Digest, work.Run = nil, func() (uint64, error) { _, err := run(); return uint64(t.count()), err }
	}
	return work
}

func (t *trial) write() Work {
	w := new(codec.Writer)
	return t.writing(func(b []byte) ([]byte, error) {
		w.Reset(b)
		for _, v := range t.values {
			v.Write(w)
		}
		return w.Buffer(), w.Err()
	})
}

func (t *trial) writeStream() Work {
	return t.writing(func(b []byte) ([]byte, error) {
		out := bytes.NewBuffer(b)
		w := codec.NewWriter(out)
		for _, v := range t.values {
			v.Write(w)
		}
		err := w.Flush()
		return out.Bytes(), err
	})
}

func (t *trial) append() Work {
	return t.writing(func(b []byte) (_ []byte, err error) {
		for i := 0; i < len(t.values) && err == nil; i++ {
			b, err = codec.Append(b, t.values[i])
		}
		return b, err
	})
}

func (t *trial) encodeOne() Work {
	return t.writing(func(b []byte) (_ []byte, err error) {
		out := bytes.NewBuffer(b)
		for i := 0; i < len(t.values) && err == nil; i++ {
			err = codec.Encode(out, t.values[i])
		}
		return out.Bytes(), err
	})
}

func (t *trial) marshal() Work {
	var b []byte
	return Work{Digest: func() (uint64, error) { return crc(b), nil }, Run: func() (sum uint64, err error) {
		for i := 0; i < len(t.values) && err == nil; i++ {
			b, err = codec.Marshal(t.values[i])
			sum += uint64(len(b))
		}
		return sum, err
	}}
}

// filling is work that leaves a value in t.last.
func (t *trial) filling(run func() (uint64, error)) Work {
	if t.compressed {
		return Work{Run: run}
	}
	return Work{Run: run, Digest: func() (uint64, error) { b, err := codec.Marshal(t.last); return crc(b), err }}
}

func (t *trial) readAll(r *codec.Reader) (uint64, error) {
	v := t.last
	for range t.count() {
		v.ReadFields(r)
	}
	return uint64(r.Offset()), r.Err()
}

func (t *trial) read() Work {
	r := new(codec.Reader)
	return t.filling(func() (uint64, error) { r.Reset(t.data); return t.readAll(r) })
}

func (t *trial) readStream() Work {
	return t.filling(func() (uint64, error) { return t.readAll(codec.NewReader(bytes.NewReader(t.data))) })
}

func (t *trial) unmarshal() Work {
	return t.filling(func() (_ uint64, err error) {
		for i := 0; i < t.count() && err == nil; i++ {
			err = codec.Unmarshal(t.at(i), t.last)
		}
		return uint64(len(t.data)), err
	})
}

func (t *trial) decodeOne() Work {
	return t.filling(func() (_ uint64, err error) {
		in := bytes.NewReader(t.data)
		for i := 0; i < t.count() && err == nil; i++ {
			err = codec.Decode(in, t.last)
		}
		return uint64(len(t.data) - in.Len()), err
	})
}

func (t *trial) readNew() Work {
	r := new(codec.Reader)
	return t.filling(func() (uint64, error) {
		r.Reset(t.data)
		for range t.count() {
			t.last = t.class.New()
			t.last.ReadFields(r)
		}
		return uint64(r.Offset()), r.Err()
	})
}

func (t *trial) print() Work {
	var p codec.Printer
	var text []byte
	return Work{
		Run: func() (sum uint64, _ error) {
			for _, v := range t.values {
				text = p.Append(text[:0], v)
				sum += uint64(min(text[0], 128))
			}
			return sum, nil
		},
		Digest: func() (uint64, error) {
			text = text[:0]
			for _, v := range t.values {
				text = p.Append(text, v)
			}
			return crc(text), nil
		},
	}
}

func (t *trial) hash() Work {
	return Work{Run: func() (uint64, error) {
		var sum int32
		for _, v := range t.values {
			hash, ok := codec.HashCode(v)
			if sum += hash; !ok {
				return 0, errors.New("a value has no hashCode")
			}
		}
		return uint64(uint32(sum)), nil
	}}
}

func (t *trial) compareTo() Work {
	return Work{Run: func() (sum uint64, _ error) {
		for i := 1; i < len(t.values); i++ {
			sum += uint64(int64(i) & (int64(t.class.CompareTo(t.values[i-1], t.values[i])) >> 63))
		}
		return sum, nil
	}}
}

// scattered returns a copy of each map's entries, out of the map's own order, and their number.
func (t *trial) scattered() (lists [][]codec.MapEntry, total int) {
	copies, _ := objects(t.class, t.keys) // they were read once already
	for _, v := range copies {
		m, ok := v.(*codec.MapWritable)
		if !ok {
			m = (*codec.MapWritable)(v.(*codec.SortedMapWritable))
		}
		list := make([]codec.MapEntry, len(m.Entries))
		for i := range list {
			list[i] = m.Entries[int64(i)*7919%int64(len(list))]
		}
		lists, total = append(lists, list), total+len(list)
	}
	return lists, total
}

type mapGet = func(key codec.Writable) (codec.Writable, bool)

type anyMap interface {
	Get(key codec.Writable) (codec.Writable, bool)
	Index() mapGet
}

func (t *trial) get() Work { return t.getting(func(m anyMap) mapGet { return m.Get }) }

// indexedGet makes the indexes off the clock, where Java fills its tables.
func (t *trial) indexedGet() Work { return t.getting(anyMap.Index) }

// getting looks up each key of each map. An item is one key.
func (t *trial) getting(getterOf func(anyMap) mapGet) Work {
	lists, total := t.scattered()
	var getters []mapGet
	for _, v := range t.values {
		getters = append(getters, getterOf(v.(anyMap)))
	}
	return Work{Items: total, Run: func() (found uint64, _ error) {
		for i, get := range getters {
			for _, entry := range lists[i] {
				if _, ok := get(entry.Key); ok {
					found++
				}
			}
		}
		return found, nil
	}}
}

// put builds each map anew. An item is one entry.
func (t *trial) put() Work {
	lists, total := t.scattered()
	_, sorted := t.last.(*codec.SortedMapWritable)
	work := t.filling(func() (sum uint64, _ error) {
		for _, list := range lists {
			if sorted {
				m := codec.NewSortedMap(list...)
				t.last, sum = m, sum+uint64(len(m.Entries))
			} else {
				m := codec.NewMap(list...)
				t.last, sum = m, sum+uint64(len(m.Entries))
			}
		}
		return sum, nil
	})
	work.Items = total
	return work
}

// typedRows read into a value of a concrete type, which lets the compiler inline the call.
func typedRows(size Size) []Row {
	loops := map[string]func(r *codec.Reader, n int) uint64{
		"type=Long": func(r *codec.Reader, n int) (sum uint64) {
			for range n {
				sum += uint64(r.Long())
			}
			return sum
		},
		"type=VLong/values=small": func(r *codec.Reader, n int) (sum uint64) {
			for range n {
				sum += uint64(r.VLong())
			}
			return sum
		},
		"type=Text/values=urls": func(r *codec.Reader, n int) (sum uint64) {
			for range n {
				sum += summary(r.TextView())
			}
			return sum
		},
	}
	var rows []Row
	for _, s := range slices.DeleteFunc(keyShapes(), func(s shape) bool { return loops[s.name] == nil }) {
		rows = append(rows, Row{
			Name: "TypedDecode/" + s.name, Inputs: []Input{s.input(batch(size))}, Java: inMemory("Decode", s.javaType),
			Go: withKeys(func(k *keys) (Work, error) {
				r, loop := new(codec.Reader), loops[s.name]
				return Work{Items: k.count(), Run: func() (uint64, error) { r.Reset(k.data); return loop(r, k.count()), r.Err() }}, nil
			}),
		})
	}
	return rows
}
