package schema

import "strings"

// A shape is the members of one sort of JSON object, in the order in which they are written.
type shape struct {
	names    []string
	labels   []string // each name as it is written: `{"first":`, `,"second":`
	index    map[string]int
	optional int  // how many of the first members may be left out
	ordered  bool // a member says how to read the later ones
}

func newShape(names ...string) *shape {
	sh := &shape{names: names, index: make(map[string]int, len(names))}
	lead := "{"
	for i, name := range names {
		sh.labels = append(sh.labels, lead+`"`+name+`":`) // identifiers need no escapes
		sh.index[name] = i
		lead = ","
	}
	return sh
}

func (sh *shape) inOrder() *shape       { sh.ordered = true; return sh }
func (sh *shape) firstOptional() *shape { sh.optional = 1; return sh }

func (sh *shape) String() string {
	const most = 6
	if len(sh.labels) > most {
		return strings.Join(sh.labels[:most], "..") + "..,..}"
	}
	return strings.Join(sh.labels, "..") + "..}"
}

// object calls read with the scanner at the value of each member of an object. For an
// ordered shape the calls are in the shape's order, whatever the input's.
func (s *scanner) object(sh *shape, read func(member int)) {
	start := s.here()
	if s.peek() != '{' {
		s.expected(sh.String())
		return
	}
	next := 0
	for ; next < len(sh.labels) && (s.acceptText(sh.labels[next]) || s.acceptSpaced(sh.labels[next])); next++ {
		if read(next); s.failedIn(sh.names[next]) {
			return
		}
	}
	if next < len(sh.labels) || !s.accept('}') {
		s.otherMembers(sh, start, next, read)
	}
}

// acceptSpaced takes a label with a space after its comma, as Python's json module writes it.
func (s *scanner) acceptSpaced(label string) bool {
	start := s.pos
	if label[0] == ',' && s.acceptText(", ") && s.acceptText(label[1:]) {
		return true
	}
	s.pos = start
	return false
}

// otherMembers reads the rest of an object whose members before next were read, with any spacing and in any order.
func (s *scanner) otherMembers(sh *shape, start, next int, read func(member int)) {
	const done = -1
	var few [32]int
	found := few[:] // for each member: 0, done, or the offset of a value that must wait its turn
	if len(sh.names) > len(few) {
		found = make([]int, len(sh.names))
	}
	for i := range next {
		found[i] = done
	}
	for ok := next == 0 && s.open('{', "") || next > 0 && s.more('}'); ok; ok = s.more('}') {
		at, name := s.here(), s.name()
		i, known := next, next < len(sh.names) && string(name) == sh.names[next]
		if !known {
			i, known = sh.index[string(name)]
		}
		switch {
		case !known:
			s.failf(at, "unknown member %s in %v%s", quote(name), sh, didYouMean(string(name), sh.names))
		case found[i] != 0:
			s.failf(at, "member %s appears twice", quote(name))
		}
		if s.err != nil {
			return
		}
		if sh.ordered && i != next {
			found[i] = s.here()
			s.skip(0)
		} else {
			found[i], next = done, i+1
			read(i)
		}
		if s.failedIn(sh.names[i]) {
			return
		}
	}
	end := s.pos
	for i := sh.optional; i < len(sh.names) && s.err == nil; i++ {
		if found[i] == 0 {
			s.failf(start, "missing member %s", quote(sh.names[i]))
		} else if found[i] != done {
			s.pos = found[i]
			if read(i); s.peek() != ',' && s.peek() != '}' {
				s.expected(`"," or "}"`)
			}
			s.failedIn(sh.names[i])
		}
	}
	s.pos = end
}
