package schema

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema/field"
	"github.com/gowritable/writable/codec/schema/internal/chars"
)

// A sort key is the leaves one after another, each spelled so that byte order is its
// order and no spelling starts another. A descending leaf has its bits flipped.

func (p plan) sortKey(scratch, key []byte) []byte { return p.appendKey(scratch[:0], key, math.MaxInt) }

func (p plan) prefix(key []byte) uint64 {
	if len(p) > 0 {
		if prefix, fills := p[0].wholePrefix(key); fills {
			return prefix ^ uint64(p[0].sign>>1)
		}
	}
	var room [40]byte
	return codec.BytesPrefix(p.appendKey(room[:0], key, 8))
}

// wholePrefix is a short cut for a first leaf whose spelling, if it ascends, is known to fill a prefix.
func (l *leaf) wholePrefix(key []byte) (prefix uint64, fills bool) {
	const ones = 0x0101010101010101
	switch l.kind {
	case Long:
		v, size := codec.ConsumeLong(key)
		return codec.LongPrefix(v), size > 0
	case Text:
		text, _ := codec.ConsumeText(key)
		prefix = codec.BytesPrefix(text)
		padded := prefix | math.MaxUint64>>(8*min(len(text), 8))
		hasZero := (padded-ones)&^padded&(0x80*ones) != 0
		return prefix, len(text) >= 6 && !hasZero // with the two zeros that end it
	}
	return 0, false
}

// appendKey appends a sort key of which only the first limit bytes need be right.
// It stops at a Custom leaf, whose order has no spelling.
func (p plan) appendKey(b []byte, key field.Key, limit int) []byte {
	for i := 0; i < len(p) && len(b) < limit && p[i].kind != Custom; i++ {
		l, start := &p[i], len(b)
		rank, text := l.take(&key)
		text = text[:min(len(text), limit)]
		if p.isCompact(i) {
			b = appendCompact(b, int64(rank^1<<63)>>(64-8*l.width))
		} else if l.width > 0 {
			b = binary.BigEndian.AppendUint64(b, rank)[:start+l.width]
		}
		if l.hasText && i == len(p)-1 && l.sign > 0 {
			b = append(b, text...)
		} else if l.hasText {
			b = chars.AppendTerminated(b, text)
		}
		if l.sign < 0 {
			for j := start; j < len(b); j++ {
				b[j] = ^b[j]
			}
		}
		if rank == 0 {
			i += l.inside
		}
	}
	return b
}

// isCompact reports whether leaf i is spelled short when it is small, which lets a prefix reach the next leaves.
func (p plan) isCompact(i int) bool { return len(p) > 1 && (p[i].kind == VLong || p[i].kind == VInt) }

// mostKeyBytes bounds the spelling of leaf i. Text counts as more than a prefix holds.
func (p plan) mostKeyBytes(i int) int {
	switch {
	case p[i].hasText:
		return 9
	case p.isCompact(i):
		return p[i].width + 1
	}
	return p[i].width
}

// appendCompact appends a byte that orders by sign and size, and then the significant bytes of v.
func appendCompact(b []byte, v int64) []byte {
	sign := v >> 63
	size := (bits.Len64(uint64(v^sign)) + 7) / 8
	b = append(b, byte(0x80+size)^byte(sign))
	return binary.BigEndian.AppendUint64(b, uint64(v)<<(64-8*size))[:len(b)+size]
}
