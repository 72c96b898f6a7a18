package schema

import (
	"cmp"
	"math"
	"sync"

	"github.com/gowritable/writable/codec"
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
	x, textA, sizeA := l.consume(a)
	y, textB, sizeB := l.consume(b)
	switch {
	case x != y || !l.hasText:
		order = cmp.Compare(x, y)
	case l.kind == Custom:
		order = cmp.Compare(l.t.base.Compare(textA, textB), 0)
	default:
		order = codec.CompareBytes(textA, textB)
	}
	return order, sizeA, sizeB, x == 0 && y == 0
}

// after returns what follows the first size bytes of key. A negative size, a failure, leaves nothing.
func after(key []byte, size int) []byte { return key[min(uint(size), uint(len(key))):] }

// consume parses the leaf at the start of key. size is negative on failure.
func (l *leaf) consume(key []byte) (rank uint64, text []byte, size int) {
	switch l.kind {
	case Byte, Short, Int, VInt, Long, VLong:
		v, size := consumeInteger(l.kind, key)
		return codec.LongPrefix(v << (64 - 8*l.width)), nil, size
	case Boolean: // by its byte, as Hadoop's raw comparator does
		v, size := codec.ConsumeByte(key)
		return uint64(v) << 56, nil, size
	case Optional:
		present, size := codec.ConsumeBoolean(key)
		if present {
			rank = 1 << 56
		}
		return rank, nil, size
	case Float:
		v, size := codec.ConsumeFloat(key)
		return codec.DoublePrefix(float64(v)), nil, size
	case Double:
		v, size := codec.ConsumeDouble(key)
		return codec.DoublePrefix(v), nil, size
	case Enum:
		text, size = codec.ConsumeText(key)
		return uint64(l.t.ordinals[string(text)]) << 32, nil, size
	case String:
		if text, size = codec.ConsumeBytes(key); size < 0 {
			return 0, nil, 4 // null
		}
		return 1 << 56, chars.InOrder(chars.DecodeLossy(text)), size
	}
	text, size = l.consumeText(key)
	return 0, text, size
}

func (l *leaf) consumeText(key []byte) (text []byte, size int) {
	switch l.kind {
	case Text:
		return codec.ConsumeText(key)
	case Bytes:
		return codec.ConsumeBytes(key)
	case MD5:
		return payload(key, 0, int64(len(codec.MD5Hash{})))
	case Blob:
		length, start := consumeInteger(l.t.count.kind, key)
		return payload(key, start, length)
	case Custom:
		v := l.values.Get().(codec.Writable)
		defer l.values.Put(v)
		if size, err := codec.Consume(key, v); err == nil {
			return key[:size], size
		}
		return nil, -1
	}
	length, start := codec.ConsumeShort(key)
	if text, size = payload(key, start, int64(length)&math.MaxUint16); l.kind == UTF {
		text = chars.UTFInOrder(text)
	}
	return text, size
}

// payload returns length bytes from key[start:] and where they end, or -1 if key does not hold them.
func payload(key []byte, start int, length int64) (text []byte, end int) {
	if start < 0 || uint64(length) > uint64(len(key)-start) {
		return nil, -1
	}
	end = start + int(length)
	return key[start:end], end
}

func consumeInteger(k Kind, b []byte) (int64, int) {
	switch k {
	case Byte:
		v, n := codec.ConsumeByte(b)
		return int64(v), n
	case Short:
		v, n := codec.ConsumeShort(b)
		return int64(v), n
	case Int:
		v, n := codec.ConsumeInt(b)
		return int64(v), n
	case VInt:
		v, n := codec.ConsumeVInt(b)
		return int64(v), n
	case Long:
		return codec.ConsumeLong(b)
	}
	return codec.ConsumeVLong(b)
}
