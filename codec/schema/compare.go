package schema

import (
	"cmp"
	"sync"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema/field"
	"github.com/gowritable/writable/codec/schema/internal/chars"
)

// compareValues is the compareTo of an ordered type.
func (t *Type) compareValues(a, b codec.Writable) int {
	switch x := a.(type) {
	case *structValue:
		y := b.(*structValue)
		for i, f := range t.fields {
			if order := f.Type.compareValues(x.fields[i], y.fields[i]); order != 0 {
				return signOf(f.Desc) * cmp.Compare(order, 0)
			}
		}
		return 0
	case *optionalValue:
		y := b.(*optionalValue)
		if !x.present || !y.present {
			return x.present.CompareTo(&y.present)
		}
		return t.elem.compareValues(x.value, y.value)
	case *stringValue:
		y := b.(*stringValue)
		return cmp.Or(signOf(x.null)-signOf(y.null), codec.CompareBytes(chars.InOrder(x.chars()), chars.InOrder(y.chars())))
	case *blobValue:
		return x.bytes.CompareTo(&b.(*blobValue).bytes)
	case *enumValue:
		return cmp.Compare(x.ordinal, b.(*enumValue).ordinal)
	}
	a, b = withoutSubclass(a), withoutSubclass(b)
	if t.base.CompareTo != nil {
		return t.base.CompareTo(a, b)
	}
	x, _ := codec.Marshal(a) // a Go type with only a raw comparator
	y, _ := codec.Marshal(b)
	return t.base.Compare(x, y)
}

func signOf(negative bool) int {
	if negative {
		return -1
	}
	return 1
}

// A plan is an ordered type flattened to its leaves, which compare in turn.
type plan []leaf

// A leaf orders one scalar of a key: by a number, its rank, and then by a string of bytes, its text.
type leaf struct {
	kind    Kind
	sign    int // -1 if descending
	width   int // the bytes of the rank that can differ, from the top
	hasText bool
	inside  int // for an Optional, the leaves that follow only if it is present
	t       *Type
	values  *sync.Pool // for a Custom, whose size only reading finds
}

var rankWidths = [Custom + 1]int{
	Boolean: 1, Byte: 1, Short: 2, Int: 4, VInt: 4, Long: 8, VLong: 8, Float: 8, Double: 8, String: 1, Optional: 1, Enum: 4,
}

func (p plan) with(t *Type, sign int) plan {
	l := leaf{kind: t.kind, sign: sign, width: rankWidths[t.kind], t: t}
	l.hasText = l.width == 0 || t.kind == String
	switch t.kind {
	case Null:
		return p
	case Struct:
		for _, f := range t.fields {
			p = p.with(f.Type, sign*signOf(f.Desc))
		}
		return p
	case Optional:
		at := len(p)
		p = append(p, l).with(t.elem, sign)
		p[at].inside = len(p) - at - 1
		return p
	case Custom:
		l.values = &sync.Pool{New: func() any { return t.base.New() }}
	}
	return append(p, l)
}

func newComparator(t *Type) codec.Comparator {
	p := plan{}.with(t, 1)
	c := codec.Comparator{Compare: p.compare, Prefix: p.prefix, SortKey: p.sortKey}
	size := 0
	for i := range p {
		if size += p.mostKeyBytes(i); p[i].kind == Custom {
			c.SortKey = nil
		}
	}
	c.PrefixDecides = size <= 8
	return c
}

// compare takes a leaf that is cut short or malformed as zero, and the key as ending there.
func (p plan) compare(a, b []byte) int {
	for i := 0; i < len(p); i++ {
		var order, sizeA, sizeB int
		switch l := &p[i]; l.kind { // the first cases are only faster than the last
		case VInt, VLong:
			order, sizeA, sizeB = codec.CompareVLongs(a, b)
		case Long:
			var x, y int64
			x, sizeA = codec.ConsumeLong(a)
			y, sizeB = codec.ConsumeLong(b)
			order = codec.CompareLongs(x, y)
		case Int:
			var x, y int32
			x, sizeA = codec.ConsumeInt(a)
			y, sizeB = codec.ConsumeInt(b)
			order = codec.CompareLongs(int64(x), int64(y))
		case Text:
			var x, y []byte
			x, sizeA = codec.ConsumeText(a)
			y, sizeB = codec.ConsumeText(b)
			order = codec.CompareBytes(x, y)
		default:
			var absent bool
			if order, sizeA, sizeB, absent = l.compare(a, b); absent {
				i += l.inside
			}
		}
		if order != 0 {
			return order * p[i].sign
		}
		a, b = after(a, sizeA), after(b, sizeB)
	}
	return 0
}

// compare also reports whether the leaves inside l are absent from both keys.
func (l *leaf) compare(a, b []byte) (order, sizeA, sizeB int, absent bool) {
	restA, restB := field.Key(a), field.Key(b)
	x, textA := l.take(&restA)
	y, textB := l.take(&restB)
	switch {
	case x != y || !l.hasText:
		order = cmp.Compare(x, y)
	case l.kind == Custom:
		order = cmp.Compare(l.t.base.Compare(textA, textB), 0)
	default:
		order = codec.CompareBytes(textA, textB)
	}
	return order, len(a) - len(restA), len(b) - len(restB), x == 0 && y == 0
}

// after returns what follows the first size bytes of key. A negative size, a failure, leaves nothing.
func after(key []byte, size int) []byte { return key[min(uint(size), uint(len(key))):] }

// take takes the leaf from the start of k, as generated code would.
func (l *leaf) take(k *field.Key) (rank uint64, text []byte) {
	switch l.kind {
	case Boolean:
		rank = uint64(k.Boolean()) << 56
	case Byte:
		rank = uint64(k.Byte()) << 56
	case Short:
		rank = uint64(k.Short()) << 48
	case Int:
		rank = uint64(k.Int()) << 32
	case VInt:
		rank = uint64(k.VInt()) << 32
	case Long:
		rank = k.Long()
	case VLong:
		rank = k.VLong()
	case Float:
		rank = k.Float()
	case Double:
		rank = k.Double()
	case Optional:
		if k.Present() {
			rank = 1 << 56
		}
	case Enum:
		rank = uint64(l.t.ordinals[string(k.Text())]) << 32
	case String:
		if k.NotNull() {
			rank, text = 1<<56, k.Chars()
		}
	case Text:
		text = k.Text()
	case Bytes:
		text = k.Bytes()
	case MD5:
		text = k.MD5()
	case UTF8:
		text = k.UTF8()
	case UTF:
		text = k.UTF()
	case Blob:
		text = takeBlob(k, l.t.count.kind)
	default:
		text = l.takeCustom(k)
	}
	return rank, text
}

func takeBlob(k *field.Key, length Kind) []byte {
	switch length {
	case Byte:
		return field.TakeBlob[codec.ByteWritable](k)
	case Short:
		return field.TakeBlob[codec.ShortWritable](k)
	case Int:
		return field.TakeBlob[codec.IntWritable](k)
	case Long:
		return field.TakeBlob[codec.LongWritable](k)
	}
	return field.TakeBlob[codec.VLongWritable](k)
}

func (l *leaf) takeCustom(k *field.Key) (text []byte) {
	v := l.values.Get().(codec.Writable)
	defer l.values.Put(v)
	size, err := codec.Consume(*k, v)
	if text, *k = (*k)[:size], (*k)[size:]; err != nil {
		*k = nil
	}
	return text
}
