package schema

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/gowritable/writable/codec"
)

// integer takes a whole number from least to most.
func (s *scanner) integer(least, most int64) int64 {
	start := s.here()
	negative := s.at(start) == '-'
	first := start + oneIf(negative)
	pos, magnitude := s.digits(first)
	const mostDigits = 19 // so that magnitude has not wrapped
	digits, v := pos-first, int64(magnitude)
	if negative {
		v = -v
	}
	switch s.pos = pos; {
	case digits == 0 || digits > 1 && s.src[first] == '0' || s.wordEnd() != pos:
		s.pos = start
		s.expected("a whole number")
	case digits > mostDigits || v != 0 && v < 0 != negative || v < least || v > most:
		s.fail(start, errRange(s.src[start:pos], least, most))
	}
	return v
}

// digits returns the end of the decimal digits from pos on, and their value, which may have wrapped.
// It takes eight at a time, which spares a mispredicted branch on the length of most numbers.
func (s *scanner) digits(pos int) (end int, value uint64) {
	for {
		w := s.word(pos) ^ '0'*eachByte
		n := bits.TrailingZeros64(((w+(0x80-10)*eachByte)|w)&highBits) / 8
		w <<= uint(64 - 8*n)
		w = (10*w + w>>8) & 0x00ff00ff00ff00ff
		w = (100*w + w>>16) & 0x0000ffff0000ffff
		if pos, value = pos+n, value*powersOfTen[n]+uint64(uint32(10000*w+w>>32)); n < 8 {
			return pos, value
		}
	}
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func errRange(text []byte, least, most int64) error {
	return fmt.Errorf("%w: %s is not between %d and %d", codec.ErrOverflow, quote(text), least, most)
}

// parseInteger reads a whole number as Java's parseLong does.
func parseInteger(text []byte, least, most int64) (int64, error) {
	v, err := strconv.ParseInt(string(text), 10, 64)
	switch {
	case err == nil && least <= v && v <= most:
		return v, nil
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%s is not a whole number", quote(text))
	}
	return 0, errRange(text, least, most)
}

// parseReal reads a float of size bits, or the word for NaN or an infinity.
func parseReal(text []byte, size int) (float64, error) {
	v, err := strconv.ParseFloat(string(text), size)
	switch {
	case err == nil:
		return v, nil
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%w: %s does not fit %d bits", codec.ErrOverflow, quote(text), size)
	}
	return 0, fmt.Errorf("%s is not a number", quote(text))
}

func (s *scanner) int8() int8     { return int8(s.integer(math.MinInt8, math.MaxInt8)) }
func (s *scanner) int16() int16   { return int16(s.integer(math.MinInt16, math.MaxInt16)) }
func (s *scanner) uint16() uint16 { return uint16(s.integer(0, math.MaxUint16)) }
func (s *scanner) int32() int32   { return int32(s.integer(math.MinInt32, math.MaxInt32)) }

// int64 also takes the digits in a string, which tools that round large numbers leave alone.
func (s *scanner) int64() int64 {
	if s.peek() != '"' {
		return s.integer(math.MinInt64, math.MaxInt64)
	}
	start := s.pos
	v, err := parseInteger(s.string(""), math.MinInt64, math.MaxInt64)
	s.check(start, err)
	return v
}

func (s *scanner) boolean() bool {
	if s.peek(); s.acceptText("true") {
		return true
	}
	if !s.acceptText("false") {
		s.expected("true or false")
	}
	return false
}

func (j *JSON) parseFloat() float32 {
	if j.Exact {
		return math.Float32frombits(uint32(j.in.bits(32)))
	}
	return float32(j.in.real(32))
}

func (j *JSON) parseDouble() float64 {
	if j.Exact {
		return math.Float64frombits(j.in.bits(64))
	}
	return j.in.real(64)
}

// bits takes size bits as a string of hex digits.
func (s *scanner) bits(size int) uint64 {
	var word [8]byte
	start := s.here()
	if got := s.hexString(word[8-size/8:][:0]); len(got) != size/8 {
		s.failf(start, "expected %d hex digits, found %d", size/4, 2*len(got))
	}
	return binary.BigEndian.Uint64(word[:])
}

func (s *scanner) real(size int) float64 {
	const what = `a number, "NaN", "Infinity" or "-Infinity"`
	start := s.here()
	var text []byte
	if s.peek() == '"' {
		if text = s.string(""); string(text) != "NaN" && string(text) != "Infinity" && string(text) != "-Infinity" {
			s.failf(start, "expected %s, found %s", what, quote(text))
		}
	} else if s.acceptNumber() {
		text = s.src[start:s.pos]
	} else {
		s.expected(what)
	}
	v, err := parseReal(text, size)
	s.check(start, err)
	return v
}

// acceptNumber applies JSON's grammar of numbers, which is narrower than strconv's.
func (s *scanner) acceptNumber() bool {
	start := s.pos
	first := start + oneIf(s.at(start) == '-')
	end, _ := s.digits(first)
	ok := end == first+1 || end > first && s.at(first) != '0'
	if s.at(end) == '.' {
		first = end + 1
		end, _ = s.digits(first)
		ok = ok && end > first
	}
	if s.at(end)|0x20 == 'e' {
		first = end + 1 + oneIf(s.at(end+1) == '+' || s.at(end+1) == '-')
		end, _ = s.digits(first)
		ok = ok && end > first
	}
	if s.pos = end; !ok || s.wordEnd() != end {
		s.pos = start
	}
	return s.pos > start
}
