package seqfile

import (
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/gowritable/writable/codec"
)

// A salvager is the state of a Reader that goes on after damage.
type salvager struct {
	report     func(Damage)
	judge      *judge   // of records that are not compressed
	pending    Damage   // not yet reported, as the next may join it
	mismatches []Damage // ranges ahead that differ from the sidecar
	exhausted  bool     // the damage ran to the end of the input
}

// skip notes damage, or returns it as the error that ends reading.
func (r *Reader) skip(d Damage) error {
	d.Err = r.errorAt(d.Start, r.count+1, d.Err)
	s := r.salvage
	if s == nil || !isDamage(d.Err) {
		return d.Err
	}
	if s.pending.Err != nil && d.Start <= s.pending.End {
		s.pending.End = d.End
		return nil
	}
	r.reportDamage()
	s.pending = d
	return nil
}

func (r *Reader) reportDamage() {
	if s := r.salvage; s != nil && s.pending.Err != nil {
		d := s.pending
		s.pending = Damage{}
		s.report(d)
	}
}

func (s *salvager) noteMismatch(start, end int64, err error) {
	if n := len(s.mismatches); n > 0 && s.mismatches[n-1].Start <= start && start <= s.mismatches[n-1].End {
		s.mismatches[n-1].End = max(end, s.mismatches[n-1].End)
		return
	}
	s.mismatches = append(s.mismatches, Damage{start, end, err})
}

// review is given what in.next just returned, a frame or a fault. It returns
// the damage to skip, if any, and leaves in at the place to go on from.
func (s *salvager) review(in *framer, f *frame, fault Damage) Damage {
	switch {
	case s.exhausted:
		return Damage{Err: io.EOF}
	case fault.Err != nil && !isDamage(fault.Err):
		return fault
	case fault.Err != nil:
		return s.resync(in, fault.Err)
	}
	if in.backToSwallowedSync(f) {
		return Damage{f.offset, in.offset(), corruptf("a length runs past a sync marker")}
	}
	for len(s.mismatches) > 0 && s.mismatches[0].End <= f.offset {
		s.mismatches = s.mismatches[1:]
	}
	if len(s.mismatches) > 0 && s.mismatches[0].Start < f.end {
		return Damage{f.offset, f.end, s.mismatches[0].Err}
	}
	return Damage{}
}

// backToSwallowedSync moves back to a sync entry that starts inside the frame
// just cut, as one does when a damaged length is too long.
func (f *framer) backToSwallowedSync(cut *frame) bool {
	if f.marker == nil {
		return false
	}
	size := int(cut.end - cut.offset)
	f.pos -= size
	f.fill(size + syncSize - 1) // The entry may end beyond the frame, if the input goes on.
	b := f.unread()
	cut.data = b[size-len(cut.data) : size] // The window may have moved.
	if i := bytes.Index(b[1+escapeSize:min(len(b), size+syncSize-1)], f.marker); i >= 0 {
		f.pos += 1 + i
		return true
	}
	f.pos += size
	return false
}

// resync moves from a frame that cannot be cut to the next that can be trusted.
func (s *salvager) resync(in *framer, cause error) Damage {
	d := Damage{Start: in.offset(), Err: cause}
	if in.marker != nil && in.fill(syncSize) {
		// A sync entry with a few wrong bytes still marks a boundary. Mend it in
		// the window, and the records after it are not lost.
		entry, want := in.unread()[:syncSize], appendSync(nil, in.marker)
		if wrong := differences(entry, want); wrong > 0 && wrong <= markerSize/4 {
			copy(entry, want)
			d.End = d.Start + syncSize
			return d
		}
	}
	in.pos = min(in.pos+1, len(in.buf))
	// What a split loses runs past its end, up to the next sync entry.
	if err := in.findSync(math.MaxInt64); err != nil && err != io.EOF && !isDamage(err) {
		d.Err = err
	} else if err != nil {
		in.pos, s.exhausted = len(in.buf), true
	}
	d.End = in.offset()
	return d
}

func differences(a, b []byte) (n int) {
	for i := range a {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}

// A judge finds damage that no checksum covers, where the classes are simple
// enough to tell. Either of its values may be nil.
type judge struct {
	key, value codec.Writable
	fields     codec.Reader
}

// newJudge returns nil for nil.
func newJudge(h *Header) *judge {
	if h == nil {
		return nil
	}
	return &judge{key: plainValue(h.KeyClass), value: plainValue(h.ValueClass)}
}

func (j *judge) checkAll(c *columns, at cursor, count int) (err error) {
	for ; count > 0 && err == nil; count-- {
		err = j.check(at.next(c))
	}
	return err
}

func (j *judge) check(key, value []byte) error {
	if !j.accepts(key, j.key) {
		return fmt.Errorf("%w: %w", ErrCorrupt, whyNot(key, j.key))
	}
	if !j.accepts(value, j.value) {
		return fmt.Errorf("%w: %w", ErrCorrupt, whyNot(value, j.value))
	}
	return nil
}

// accepts makes no copy of the classes that may be huge.
func (j *judge) accepts(b []byte, v codec.Writable) bool {
	var n int
	switch v.(type) {
	case *codec.Text:
		_, n = codec.ConsumeText(b)
	case *codec.BytesWritable:
		_, n = codec.ConsumeBytes(b)
	default:
		return v == nil || decodes(&j.fields, b, v)
	}
	return n == len(b)
}
