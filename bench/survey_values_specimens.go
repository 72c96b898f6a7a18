package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gowritable/writable/bench/internal/generated"
	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/charset"
	"github.com/gowritable/writable/codec/classes"
	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/codec/schema/field"
)

// A specimen is a type, a sort of input, and the operations to time on it.
type specimen struct {
	subject
	input string
	// weight divides the number of values in a batch.
	weight     int
	operations string
	value      func(prose) codec.Writable
}

// A subject is a type on both sides.
type subject struct {
	kind       string
	code       string // "gen" or "layout", for a type that Go has in both ways
	class      *codec.Class
	java       string // as Specimens.factory takes it, or empty if the benchmark has no jar with the class
	compressed bool
}

func (s specimen) name() string {
	if s.code != "" {
		return "type=" + s.kind + "/input=" + s.input + "/code=" + s.code
	}
	return "type=" + s.kind + "/input=" + s.input
}

// shape has the size in its name, as that also sets how large the values are.
func (s specimen) shape(size Size) shape {
	return shape{fmt.Sprintf("%s-%s-%d", s.kind, s.input, size), kind{javaType: s.java}, s.weight, func(r *rand.Rand) generator {
		p := newProse(r)
		return func(b []byte, _ int) ([]byte, error) { return codec.Append(b, s.value(p)) }
	}}
}

// named is a type that Java finds by its class name.
func named(kind string, v codec.Writable) subject {
	class, _ := codec.Lookup(v.JavaClass())
	return subject{kind: kind, class: class, java: class.Name}
}

// wrapped is a type that Specimens.java has a word for.
func wrapped(kind string, class *codec.Class) subject {
	return subject{kind: kind, class: class, java: kind}
}

func madeBy(kind string, value func() codec.Writable) subject {
	return wrapped(kind, &codec.Class{New: value})
}

func (s subject) packed() subject      { s.compressed = true; return s }
func (s subject) withoutJava() subject { s.java = ""; return s }

const bothWays = "WritableEncode WritableDecode "

func specimens(size Size) []specimen {
	var list []specimen
	for _, part := range []func(Size) []specimen{leafSpecimens, containerSpecimens, recordSpecimens, classSpecimens} {
		list = append(list, part(size)...)
	}
	return list
}

func leafSpecimens(size Size) []specimen {
	const oneByOne = "StreamEncode StreamDecode Append Marshal EncodeOne Unmarshal DecodeOne "
	text, utf, plain := named("Text", new(codec.Text)), wrapped("UTF", codec.ClassOf[field.UTF]()), wrapped("String", codec.ClassOf[field.String]())
	gzipped := wrapped("CompressedString", codec.ClassOf[field.CompressedString]()).packed()
	deflated := madeBy("Compressed", func() codec.Writable { return &codec.CompressedWritable{Value: new(codec.Text)} }).packed()
	return []specimen{
		{named("Long", new(codec.LongWritable)), "tiny", 1, "StreamDecode Print", func(p prose) codec.Writable { return p.long() }},
		{named("Double", new(codec.DoubleWritable)), "tiny", 4, "Print", func(p prose) codec.Writable {
			return new(codec.DoubleWritable(math.Ldexp(p.r.NormFloat64(), p.r.IntN(40)-20)))
		}},
		{text, "tiny", 1, oneByOne + "Print CompareTo", func(p prose) codec.Writable { return p.text() }},
		{text, "foreign", 32, "Print", func(p prose) codec.Writable { return codec.NewText(p.foreign(500)) }},
		{wrapped("GBK", codec.ClassOf[gbkText]()), "foreign", 64, "Print", func(p prose) codec.Writable {
			text, _ := gbk().Encode(nil, []byte(strings.ReplaceAll(p.foreign(500), "🙂", ""))) // it has all the other letters
			return &gbkText{text}
		}},
		{text, "huge", 1 << 16, "StreamEncode StreamDecode Hash", func(p prose) codec.Writable {
			return codec.NewText(p.appendWords(nil, size.of(4<<20)))
		}},
		{named("Bytes", new(codec.BytesWritable)), "1KiB", 256, "Print", func(p prose) codec.Writable {
			return codec.NewBytes(appendRandom(nil, p.r, 1024))
		}},
		{named("MD5", new(codec.MD5Hash)), "tiny", 1, bothWays + "Compare", func(p prose) codec.Writable {
			return (*codec.MD5Hash)(appendRandom(nil, p.r, 16))
		}},
		{named("UTF8", new(codec.UTF8)), "tiny", 1, "WritableDecode Compare", func(p prose) codec.Writable { return new(codec.UTF8(p.word())) }},
		{utf, "tiny", 2, bothWays, func(p prose) codec.Writable { return new(field.UTF(p.word())) }},
		{utf, "foreign", 256, bothWays, func(p prose) codec.Writable { return new(field.UTF(p.foreign(4000))) }},
		{plain, "tiny", 2, bothWays, func(p prose) codec.Writable { return &field.String{String: p.word(), Valid: true} }},
		{wrapped("StringArray", codec.ClassOf[field.StringArray]()), "wide", 1 << 13, bothWays, func(p prose) codec.Writable {
			return new(field.StringArray(several(size.of(4000), func() codec.NullString { return codec.NullString{String: p.foreign(20), Valid: true} })))
		}},
		{gzipped, "tiny", 512, bothWays, func(p prose) codec.Writable {
			return &field.CompressedString{String: string(p.appendURL(nil)), Valid: true}
		}},
		{gzipped, "huge", 1 << 17, bothWays, func(p prose) codec.Writable {
			return &field.CompressedString{String: string(p.appendWords(nil, size.of(1<<18))), Valid: true}
		}},
		{deflated, "1KiB", 512, bothWays, func(p prose) codec.Writable {
			return &codec.CompressedWritable{Value: codec.NewText(p.appendWords(nil, 1024))}
		}},
	}
}

func containerSpecimens(size Size) []specimen {
	text, integer, long := textKind().class, intKind().class, longKind().class
	primitives := wrapped("Primitives", codec.ClassOf[codec.ArrayPrimitiveWritable]())
	hashed, sorted := wrapped("Map", codec.ClassOf[codec.MapWritable]()), wrapped("SortedMap", codec.ClassOf[codec.SortedMapWritable]())
	choices := []*codec.Class{long, text}
	return []specimen{
		{primitives, "tiny", 8, bothWays, func(p prose) codec.Writable {
			return &codec.ArrayPrimitiveWritable{Values: several(1+p.r.IntN(8), p.r.Int32)}
		}},
		{primitives, "huge", 1 << 15, bothWays, func(p prose) codec.Writable {
			return &codec.ArrayPrimitiveWritable{Values: several(size.of(100_000), p.r.NormFloat64)}
		}},
		{madeBy("Array", func() codec.Writable { return &codec.ArrayWritable{ValueClass: text} }), "wide", 1 << 14, bothWays + "DecodeNew",
			func(p prose) codec.Writable { return &codec.ArrayWritable{Values: several(size.of(10_000), p.text)} }},
		{madeBy("TwoD", func() codec.Writable { return &codec.TwoDArrayWritable{ValueClass: integer} }), "wide", 1 << 14, bothWays,
			func(p prose) codec.Writable {
				return &codec.TwoDArrayWritable{Values: several(size.of(1000), func() []codec.Writable { return several(p.r.IntN(20), p.int) })}
			}},
		{hashed, "tiny", 16, "DecodeNew Marshal Print MapGet MapPut", func(p prose) codec.Writable { return codec.NewMap(p.entries(1 + p.r.IntN(8))...) }},
		{hashed, "100", 1 << 11, "MapGet", func(p prose) codec.Writable { return codec.NewMap(p.entries(100)...) }},
		{hashed, "wide", 1 << 16, bothWays + "Print Hash IndexedGet MapPut", func(p prose) codec.Writable { return codec.NewMap(p.entries(size.of(10_000))...) }},
		{hashed, "deep", 1 << 11, bothWays + "Print Hash", func(p prose) codec.Writable {
			v := p.text()
			for range size.of(300) {
				v = codec.NewMap(codec.MapEntry{Key: p.text(), Value: v})
			}
			return v
		}},
		{sorted, "wide", 1 << 16, bothWays + "Hash IndexedGet MapPut", func(p prose) codec.Writable { return codec.NewSortedMap(p.entries(size.of(10_000))...) }},
		{wrapped("EnumSet", codec.ClassOf[codec.EnumSetWritable]()), "tiny", 32, bothWays, func(p prose) codec.Writable {
			days := []string{"MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"}
			return &codec.EnumSetWritable{Enum: "java.time.DayOfWeek", Constants: days[p.r.IntN(len(days)):]}
		}},
		{wrapped("Object", codec.ClassOf[codec.ObjectWritable]()), "tiny", 16, bothWays, func(p prose) codec.Writable {
			return [...]codec.Writable{
				&codec.ObjectWritable{DeclaredClass: "long", Value: p.long()},
				&codec.ObjectWritable{DeclaredClass: "java.lang.String", Value: new(codec.UTF8(p.word()))},
				&codec.ObjectWritable{DeclaredClass: text.Name, Value: p.text()},
			}[p.r.IntN(3)]
		}},
		{madeBy("Generic", func() codec.Writable { return &codec.GenericWritable{Types: choices} }), "tiny", 4, bothWays, func(p prose) codec.Writable {
			i := p.r.IntN(2)
			return &codec.GenericWritable{Types: choices, Index: i, Value: [...]codec.Writable{p.long(), p.text()}[i]}
		}},
	}
}

// recordSpecimens has each record as generated code and as a layout, beside generated Java.
func recordSpecimens(size Size) []specimen {
	visit := specimen{named("Visit", new(generated.Visit)), "tiny", 4, bothWays + "Compare CompareTo Hash Print", func(p prose) codec.Writable {
		return &generated.Visit{
			Site: codec.Text("www." + p.vocabulary[p.r.IntN(4)] + ".org"), At: 1_700_000_000 + p.r.Int64N(4), User: p.r.Int64N(4),
			Status: int16(200 + p.r.IntN(2)), Agent: field.UTF(p.foreign(30)), Seconds: float64(p.r.IntN(100_000)) / 1000,
			Referrer: field.Optional[codec.Text]{Value: p.appendURL(nil), Present: p.r.IntN(2) == 0},
		}
	}}
	basket := specimen{named("Basket", new(generated.Basket)), "wide", 1 << 10, bothWays, func(p prose) codec.Writable {
		n := size.of(200)
		return &generated.Basket{
			ID: p.r.Int64(),
			Items: several(n, func() generated.BasketItemsItem {
				return generated.BasketItemsItem{Name: p.appendWord(nil), Count: p.r.Int32N(300), Price: p.r.Float32()}
			}),
			Weights: several(n, func() codec.DoubleWritable { return codec.DoubleWritable(p.r.Float64()) }),
			Grid: several(n/10, func() []codec.IntWritable {
				return several(10, func() codec.IntWritable { return codec.IntWritable(p.r.Int32()) })
			}),
		}
	}}
	var list []specimen
	for _, s := range []specimen{visit, basket} {
		layout := s
		s.code, layout.code = "gen", "layout"
		layout.class = schema.MustParse(s.class.New().(schema.LayoutProvider).Layout()).Class()
		list = append(list, s, layout)
	}
	return list
}

func classSpecimens(size Size) []specimen {
	return []specimen{
		{named("Tuple", new(classes.TupleWritable)), "tiny", 16, bothWays, func(p prose) codec.Writable {
			return &classes.TupleWritable{Elements: []classes.TupleElement{{Value: p.text()}, {Value: p.long()}, {Value: p.text()}}}
		}},
		{named("CrawlDatum", new(classes.CrawlDatum)).withoutJava(), "tiny", 16, bothWays + "Print", func(p prose) codec.Writable {
			return &classes.CrawlDatum{
				Status: 2, FetchTime: p.r.Int64N(1 << 41), FetchInterval: 2_592_000, Score: p.r.Float32(),
				Signature: appendRandom(nil, p.r, 16), Metadata: *codec.NewMap(p.entries(p.r.IntN(3))...),
			}
		}},
		{named("TypedBytes", new(classes.TypedBytesWritable)).withoutJava(), "tiny", 16, "Print", func(p prose) codec.Writable {
			v := new(classes.TypedBytesWritable)
			_ = v.SetValue(classes.TypedList{p.word(), p.r.Int32(), p.word()}) // it holds these types
			return v
		}},
		{named("Vector", new(classes.VectorWritable)).withoutJava(), "dense", 1 << 14, bothWays + "Hash", func(p prose) codec.Writable {
			return &classes.VectorWritable{Values: several(size.of(10_000), p.r.NormFloat64)}
		}},
		{named("Vector", new(classes.VectorWritable)).withoutJava(), "sparse", 1 << 14, bothWays, func(p prose) codec.Writable {
			n, index := size.of(10_000), int32(0)
			return &classes.VectorWritable{
				Sparse: true, Size: 1 << 30, Values: several(n, p.r.NormFloat64),
				Indexes: several(n, func() int32 { index += 1 + p.r.Int32N(300); return index }),
			}
		}},
	}
}

// gbkText is a Text that prints by decoding GBK.
type gbkText struct{ codec.Text }

var gbk = sync.OnceValue(func() *charset.Charset { c, _ := charset.Lookup("GBK"); return c })

func (t *gbkText) AppendString(_ *codec.Printer, b []byte) []byte {
	b, _ = gbk().Decode(b, t.Text) // a failure would show in the digest
	return b
}

func several[T any](n int, next func() T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = next()
	}
	return list
}

func (p prose) word() string         { return string(p.appendWord(nil)) }
func (p prose) text() codec.Writable { return codec.NewText(p.appendWord(nil)) }
func (p prose) int() codec.Writable  { return new(codec.IntWritable(p.r.Uint32())) }
func (p prose) long() codec.Writable { return new(codec.LongWritable(anyWidth(p.r, 64))) }

// foreign returns at least length bytes of words in Latin, Cyrillic and Chinese letters, with a rare emoji.
func (p prose) foreign(length int) string {
	var b []byte
	for len(b) < length {
		first := [...]rune{'a', 'а', '中'}[p.r.IntN(3)]
		for _, c := range p.word() {
			b = utf8.AppendRune(b, first+c-'a')
		}
		if b = append(b, ' '); p.r.IntN(100) == 0 {
			b = append(b, "🙂"...)
		}
	}
	return string(b)
}

// entries returns n entries with distinct keys and values of three types.
func (p prose) entries(n int) []codec.MapEntry {
	i := 0
	return several(n, func() codec.MapEntry {
		i++
		value := [...]func() codec.Writable{p.int, p.long, p.text}[p.r.IntN(3)]()
		return codec.MapEntry{Key: codec.NewText(p.word() + strconv.Itoa(i)), Value: value}
	})
}
