package records

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"runtime"
	"slices"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/seqfile"
	"github.com/gowritable/writable/internal/lines"
)

// A Sink takes serialized records, as the writers of seqfile and mapfile do.
type Sink interface {
	AppendRaw(key, value []byte) error
}

// Checked returns a Sink that passes on only records that fit the classes of header,
// as far as those are known.
func Checked(sink Sink, header seqfile.Header) Sink {
	return &checkedSink{sink, newPair(Layouts{}.For(header))}
}

type checkedSink struct {
	sink    Sink
	columns pair
}

func (s *checkedSink) AppendRaw(key, value []byte) error {
	if err := s.columns.check(key, value); err != nil {
		return fmt.Errorf("by the classes of the output, %w", err)
	}
	return s.sink.AppendRaw(key, value)
}

// A Source is a stream of records in JSON, Text, CSV, TSV or Raw.
type Source struct {
	Name    string
	Reader  io.Reader
	Format  Format
	Layouts Layouts // with both types
	MaxSize int     // of a line, or of a key or value in Raw
	Header  bool    // the first line or row names the columns
	// OnQuotes, if set, hears of each key or value of Text that is in double quotes, which
	// that format keeps. It may be called from several goroutines.
	OnQuotes func()
}

// Load passes the records of src to sink in order. An error names the first bad line
// or record. Load leaves a blocked read of src behind if it fails or ctx is done.
func Load(ctx context.Context, sink Sink, src Source) error {
	l := &load{Source: src, sink: sink, unit: "line"}
	var newWorker func() worker
	switch src.Format {
	case JSON, Text:
		runs := lines.NewReader(src.Reader, batchSize, src.MaxSize)
		newWorker = func() worker {
			parser := NewParser(src.Format, src.Layouts)
			parser.onQuotes = src.OnQuotes
			return &lineWorker{loadWorker: loadWorker{load: l}, runs: runs, parser: parser}
		}
	case CSV, TSV:
		rows := newTable(src)
		newWorker = func() worker {
			return &tableWorker{loadWorker: loadWorker{load: l}, table: rows, parser: NewParser(Text, src.Layouts)}
		}
	case Raw:
		l.unit = "record"
		reader := codec.NewReader(src.Reader)
		newWorker = func() worker {
			return &rawWorker{loadWorker: loadWorker{load: l}, reader: reader, pair: newPair(src.Layouts)}
		}
	default:
		return unknownFormat(src.Format)
	}
	return runPipeline(ctx, workerCount(), newWorker, func() {})
}

// load is what the workers of one Load share.
type load struct {
	Source
	sink      Sink
	unit      string // what positions count
	delivered int64  // how many of them are done
}

func (l *load) errorAt(position int64, err error) error {
	if _, ofSystem := errors.AsType[*fs.PathError](err); ofSystem {
		return err // A full disk is not the fault of a line.
	}
	if _, misfit := errors.AsType[misfitError](err); misfit && l.delivered+position == 1 {
		err = fmt.Errorf("%w; if the line names the columns, give --header", err)
	}
	return fmt.Errorf("%s, %s %d: %w", l.Name, l.unit, l.delivered+position, err)
}

func (l *load) pass(b *batch) error {
	for i, record := range b.records {
		if err := l.sink.AppendRaw(b.record(i)); err != nil {
			return l.errorAt(record.origin, err)
		}
	}
	return nil
}

// A loadWorker delivers a batch whose positions count on from those delivered before it.
type loadWorker struct {
	*load
	batch    batch
	length   int64 // how many positions the batch covers
	err      error // what follows the batch
	failedAt int64
}

func (w *loadWorker) deliver() error {
	if err := w.pass(&w.batch); err != nil {
		return err
	}
	if w.err != nil && w.err != io.EOF {
		return w.errorAt(w.failedAt, w.err)
	}
	w.delivered += w.length
	return nil
}

func errLongLine(limit int) error {
	return fmt.Errorf("the line is longer than the limit of %d bytes, which --max-size raises", limit)
}

type lineWorker struct {
	loadWorker
	runs   *lines.Reader
	parser *Parser
	text   []byte
	header bool  // the text starts with one
	huge   batch // the record of a huge first line, which would be copied if the batch grew after it
}

func (w *lineWorker) fill() (size int, more bool) {
	room := cap(w.text)
	if w.Format == JSON {
		w.huge.data = nil // It is in the text, which may be replaced.
	}
	if w.text, w.err = w.runs.Next(w.text); errors.Is(w.err, lines.ErrTooLong) {
		w.err = errLongLine(w.MaxSize)
	}
	if cap(w.text) > max(room, hugeBatch) {
		runtime.GC() // The record can then take the memory that its line was gathered in.
	}
	w.header, w.Header = w.Header, false
	return len(w.text), w.err == nil
}

func (w *lineWorker) convert() {
	w.batch.reset()
	w.huge.reset()
	text := w.text
	if w.length = 0; !w.header && len(text) < hugeBatch && len(text) <= w.MaxSize {
		text = w.parser.addTextLines(&w.batch, text)
		w.length = int64(len(w.batch.records))
	}
	for line := range lines.Split(text) {
		var err error
		if len(line) > w.MaxSize {
			err = errLongLine(w.MaxSize)
		} else if w.header {
			w.header = len(bytes.TrimSpace(line)) == 0
		} else if w.length == 0 && len(line) >= hugeBatch {
			if w.Format == JSON { // Its values are copies, so the line is free once it is parsed.
				w.huge.data = line[:0:len(line)]
			}
			err = w.parser.addLine(&w.huge, line, 1)
		} else {
			err = w.parser.addLine(&w.batch, line, w.length+1)
		}
		if err != nil {
			w.err = err
			break
		}
		w.length++
	}
	w.failedAt = w.length + 1
}

func (w *lineWorker) deliver() error {
	if err := w.pass(&w.huge); err != nil {
		return err
	}
	return w.loadWorker.deliver()
}

type rawWorker struct {
	loadWorker
	reader *codec.Reader
	pair   pair
}

func (w *rawWorker) fill() (size int, more bool) {
	b := &w.batch
	for b.reset(); b.size() < batchSize && w.reader.More(); {
		b.data = w.appendPart(b.data)
		keyEnd := len(b.data)
		if b.data = w.appendPart(b.data); w.reader.Err() == nil {
			b.records = append(b.records, extent{keyEnd, len(b.data), int64(len(b.records) + 1)})
		}
	}
	w.err = cmp.Or(w.err, w.reader.Err())
	return b.size(), w.err == nil && b.size() >= batchSize
}

func (w *rawWorker) appendPart(dst []byte) []byte {
	length := int(w.reader.Int())
	if length < 0 || length > min(w.MaxSize, math.MaxInt-len(dst)) {
		w.reader.Fail(fmt.Errorf("a length of %d: the input is not in the raw format, or is past the limit of %d bytes, which --max-size raises", length, w.MaxSize))
		return dst
	}
	if length <= batchSize {
		return append(dst, w.reader.View(length)...)
	}
	return w.appendLong(dst, length)
}

// appendLong takes a key or value a piece at a time, so that the reader does not hold it too.
func (w *rawWorker) appendLong(dst []byte, length int) []byte {
	start := w.reader.Offset()
	for end := len(dst) + length; len(dst) < end && w.reader.Err() == nil; {
		piece := w.reader.View(min(end-len(dst), batchSize))
		if need := len(dst) + len(piece); need > cap(dst) {
			size := end // may be false, so memory stays within 8 times the bytes that really come
			for size/8 >= need {
				size /= 8
			}
			dst = slices.Grow(dst, size-len(dst))
		}
		dst = append(dst, piece...)
	}
	if errors.Is(w.reader.Err(), io.ErrUnexpectedEOF) { // The reader would tell of the piece.
		w.err = &codec.Error{Offset: start, Err: fmt.Errorf("%w: fewer than %d bytes", io.ErrUnexpectedEOF, length)}
	}
	return dst
}

func (w *rawWorker) convert() {
	for i := range w.batch.records {
		if err := w.pair.check(w.batch.record(i)); err != nil {
			w.batch.records, w.err = w.batch.records[:i], err
			break
		}
	}
	w.length = int64(len(w.batch.records))
	w.failedAt = w.length + 1
}
