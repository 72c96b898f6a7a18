package schema

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gowritable/writable/codec"
)

// maxNesting bounds JSON in both directions. It is above what the deepest value that codec reads can need.
const maxNesting = 5 * codec.MaxDepth

var errNesting = fmt.Errorf("%w: nested more than %d deep", codec.ErrLimit, maxNesting)

// JSONError is JSON that is malformed or does not fit its type.
type JSONError struct {
	Offset int    // bytes from the start of the JSON
	Path   string // such as "value.entries[2].key"; empty at the top
	Err    error
}

func (e *JSONError) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("JSON at offset %d: %v", e.Offset, e.Err)
	}
	return fmt.Sprintf("JSON at offset %d, in %s: %v", e.Offset, e.Path, e.Err)
}

// Unwrap returns the cause.
func (e *JSONError) Unwrap() error { return e.Err }

// A scanner takes JSON apart in place. The first error sticks, and leaves nothing more to read.
type scanner struct {
	src      []byte
	pos      int
	err      *JSONError
	unquoted []byte // the last string that had escapes
}

func (s *scanner) reset(src []byte) { s.src, s.pos, s.err = src, 0, nil }

// finish checks that nothing follows the value and returns the first error.
func (s *scanner) finish() error {
	if s.peek(); s.pos < len(s.src) {
		s.expected("nothing more")
	}
	s.src = nil
	if s.err == nil {
		return nil
	}
	s.err.Path = strings.TrimPrefix(s.err.Path, ".")
	return s.err
}

func (s *scanner) fail(at int, err error) {
	if s.err == nil {
		s.err = &JSONError{Offset: at, Err: err}
	}
	s.src = nil
}

// check fails unless err is nil.
func (s *scanner) check(at int, err error) {
	if err != nil {
		s.fail(at, err)
	}
}

func (s *scanner) failf(at int, format string, args ...any) {
	if s.err == nil {
		s.fail(at, fmt.Errorf(format, args...))
	}
}

// failedIn reports whether scanning has failed, and if so puts a member's name in front of the error's path.
func (s *scanner) failedIn(name string) bool {
	if s.err != nil {
		s.within(".", name)
	}
	return s.err != nil
}

// failedAt is failedIn for an element of a list.
func (s *scanner) failedAt(i int) bool {
	if s.err != nil {
		s.within("[", strconv.Itoa(i)+"]")
	}
	return s.err != nil
}

// within lengthens the error's path. A very long one keeps only its inner end.
func (s *scanner) within(lead, step string) {
	const longest, elided = 200, "...."
	if len(s.err.Path) < longest {
		s.err.Path = lead + step + s.err.Path
	} else if !strings.HasPrefix(s.err.Path, elided) {
		s.err.Path = elided + strings.TrimPrefix(s.err.Path, ".")
	}
}

func (s *scanner) expected(what string) {
	if s.err != nil {
		return
	}
	found := "the end"
	switch c := s.peek(); {
	case s.pos >= len(s.src):
	case c == '"':
		found = "a string"
	case c == '{':
		found = "an object"
	case c == '[':
		found = "a list"
	default:
		_, n := utf8.DecodeRune(s.src[s.pos:])
		found = quote(s.src[s.pos:max(s.wordEnd(), s.pos+n)])
	}
	s.failf(s.pos, "expected %s, found %s", what, found)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.src); s.pos++ {
		if c := s.src[s.pos]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

// at returns the byte at pos, or 0 past the end.
func (s *scanner) at(pos int) byte {
	if uint(pos) < uint(len(s.src)) {
		return s.src[pos]
	}
	return 0
}

// word returns the eight bytes from pos on, the first lowest, with zeros past the end.
func (s *scanner) word(pos int) (w uint64) {
	if last := len(s.src) - 8; last >= 0 {
		from := min(pos, last)
		return binary.LittleEndian.Uint64(s.src[from:]) >> uint(8*(pos-from))
	}
	for i := len(s.src) - 1; i >= pos; i-- {
		w = w<<8 | uint64(s.src[i])
	}
	return w
}

// here returns the offset of the next token.
func (s *scanner) here() int {
	s.peek()
	return s.pos
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

// acceptText takes text if the input goes on with exactly that.
func (s *scanner) acceptText(text string) bool {
	if end := s.pos + len(text); end <= len(s.src) && string(s.src[s.pos:end]) == text {
		s.pos = end
		return true
	}
	return false
}

func (s *scanner) acceptNull() bool { return s.peek() == 'n' && s.acceptText("null") }

// wordEnd returns the end of the number or literal that starts at the current offset.
func (s *scanner) wordEnd() int {
	end := s.pos
	for ; end < len(s.src); end++ {
		if c := s.src[end]; c-'0' > 9 && (c|0x20)-'a' > 25 && c != '-' && c != '+' && c != '.' {
			break
		}
	}
	return end
}

// open enters an object or a list, and reports whether it holds anything. With more, it makes a loop:
//
//	for ok := s.open('[', "a list"); ok; ok = s.more(']') { ... }
func (s *scanner) open(bracket byte, what string) bool {
	if !s.accept(bracket) {
		s.expected(what)
		return false
	}
	return !s.accept(bracket + '}' - '{') // both closing brackets are as far from their opening ones
}

// more takes a comma, or leaves the object or list at its closing bracket.
func (s *scanner) more(closing byte) bool {
	switch s.peek() {
	case ',':
		s.pos++
		return true
	case closing:
		s.pos++
	default:
		s.expected(`"," or "` + string(closing) + `"`)
	}
	return false
}

// list calls read with the scanner at each element of a list.
func (s *scanner) list(read func()) {
	for i, ok := 0, s.open('[', "a list"); ok; i, ok = i+1, s.more(']') {
		if read(); s.failedAt(i) {
			return
		}
	}
}

// name takes a member's name and its colon. The result is valid until the next string is read.
func (s *scanner) name() []byte {
	name := s.string("a member's name in double quotes")
	if !s.accept(':') {
		s.expected(`":"`)
	}
	return name
}

// skip passes over one value of any shape. It checks brackets and strings, and leaves words to whoever reads them.
func (s *scanner) skip(depth int) {
	if depth > maxNesting {
		s.fail(s.pos, errNesting)
	}
	switch s.peek() {
	case '"':
		s.string("")
	case '[':
		for ok := s.open('[', ""); ok; ok = s.more(']') {
			s.skip(depth + 1)
		}
	case '{':
		for ok := s.open('{', ""); ok; ok = s.more('}') {
			s.name()
			s.skip(depth + 1)
		}
	default:
		end := s.wordEnd()
		if end == s.pos {
			s.expected("a value")
		}
		s.pos = end
	}
}
