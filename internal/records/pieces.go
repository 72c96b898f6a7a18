package records

import (
	"bytes"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema"
)

// pieces is Append for a huge record. If the value is text or bytes, its spelling is never held whole.
// Each piece is valid until the next.
func (p *Printer) pieces(key, value []byte) (iter.Seq[[]byte], error) {
	of := func(pieces ...[]byte) iter.Seq[[]byte] { return slices.Values(pieces) }
	body, err := p.value.payload(value)
	isText, spelled := p.value.kind == schema.Text, p.format == Text || p.format == JSON
	switch {
	case p.format == Raw:
		return of(codec.AppendInt(codec.AppendBytes(nil, key), int32(len(value))), value), nil
	case spelled && IsUndecoded(p.value.layout):
		body = value
	case err != nil || isText && p.charset != nil:
		whole, err := p.Append(nil, key, value)
		return of(whole), err
	case p.format == Payload:
		return of(body), nil
	case p.format == Lines:
		return of(body, []byte{'\n'}), nil
	}

	s := speller{printer: p, isText: isText && (p.format == Text || utf8.Valid(body))}
	head, tail, err := s.frame(key)
	return func(yield func([]byte) bool) {
		for piece := head; yield(piece); {
			if len(body) == 0 {
				yield(tail)
				return
			}
			piece, body = s.next(body)
		}
	}, err
}

// A speller prints a Text or a BytesWritable a piece at a time, as Text or JSON.
type speller struct {
	printer *Printer
	isText  bool
	buf     []byte
}

func (s *speller) value(b []byte) codec.Writable {
	if s.isText {
		return (*codec.Text)(&b)
	}
	return (*codec.BytesWritable)(&b)
}

// frame returns what stands before and after the pieces in the record of key.
func (s *speller) frame(key []byte) (head, tail []byte, err error) {
	p := s.printer
	if p.format == Text {
		head, err = p.appendText(nil, &p.key, &p.text.key, key)
		return append(head, '\t'), []byte{'\n'}, err
	}
	k, err := p.key.decode(key)
	if err != nil {
		return nil, nil, err
	}
	record, err := p.json.AppendRecord(nil, k, s.value(nil))
	end := max(bytes.LastIndexByte(record, '"'), 0)
	return record[:end], append(record[end:], '\n'), err
}

// next spells the start of body, up to the start of a character, and returns the rest.
func (s *speller) next(body []byte) (piece, rest []byte) {
	end := min(len(body), batchSize)
	for at := end; at < len(body) && at > end-utf8.UTFMax; at-- {
		if utf8.RuneStart(body[at]) {
			end = at
			break
		}
	}
	value, rest := s.value(body[:end]), body[end:]
	if s.printer.format == Text {
		if s.buf = s.printer.text.value.Append(s.buf[:0], value); !s.isText && len(rest) > 0 {
			s.buf = append(s.buf, ' ')
		}
		return s.buf, rest
	}
	var json schema.JSON // Neither Text nor bytes can fail, and both end up between the last two quotes.
	s.buf, _ = json.Append(s.buf[:0], s.value(nil))
	start := bytes.LastIndexByte(s.buf, '"')
	s.buf, _ = json.Append(s.buf[:0], value)
	return s.buf[start:bytes.LastIndexByte(s.buf, '"')], rest
}
