package records

import (
	"cmp"
	"context"
	"io"
	"sync/atomic"

	"github.com/gowritable/writable/codec/seqfile"
)

// Cat prints at most limit records. On damage it prints those before it and returns the error.
func (in *Input) Cat(ctx context.Context, out io.Writer, format Format, limit int64) error {
	c := &cat{in: in, out: out, format: format, files: in.Files, left: limit}
	return runPipeline(ctx, workerCount(), func() worker { return &catWorker{cat: c} }, c.closeFile)
}

// cat is what the workers of one Cat share. Only fill changes it.
type cat struct {
	in     *Input
	out    io.Writer
	format Format

	files  []string // not yet opened
	left   int64    // records
	reader *seqfile.Reader
	file   catFile
}

// A catFile is what printing needs to know of the file that a batch came from.
type catFile struct {
	name    string
	classes [2]string
	layouts *Layouts // shared by files in a row that have the same classes
	// state is that after the last delivery, if records depend on those before them. It changes
	// seldom, so a batch is printed from the latest, and again if that proves stale.
	state *atomic.Pointer[textState]
}

func (c *cat) openFile() (err error) {
	name := c.files[0]
	if c.reader, err = c.in.Open(name); err != nil {
		return err
	}
	header := c.reader.Header()
	if classes := [2]string{header.KeyClass, header.ValueClass}; c.file.layouts == nil || classes != c.file.classes {
		c.file = catFile{classes: classes, layouts: new(c.in.Layouts.For(header))}
	}
	if keepsState(c.format, *c.file.layouts) {
		c.file.state = new(atomic.Pointer[textState])
		c.file.state.Store(new(textState))
	}
	c.files, c.file.name = c.files[1:], DisplayName(name)
	return nil
}

func (c *cat) closeFile() {
	if c.reader != nil {
		c.in.close(c.reader)
		c.reader = nil
	}
}

type catWorker struct {
	cat *cat

	batch  batch
	file   catFile
	before int64 // how many records of the file come before the batch
	atHuge bool  // a huge record follows the batch, and is still in the reader
	output []byte
	// What follows the output is a record that does not print, or else a failure to read.
	printErr, readErr error

	printer *Printer
	layouts *Layouts // those of printer
	from    textState
}

func (w *catWorker) fill() (size int, more bool) {
	c := w.cat
	w.batch.reset()
	w.output, w.atHuge = w.output[:0], false
	if c.reader == nil {
		if len(c.files) == 0 {
			return 0, false
		}
		if w.readErr = c.openFile(); w.readErr != nil {
			return 0, false
		}
	}
	r := c.reader
	if w.file, w.before = c.file, r.Count(); w.layouts != w.file.layouts {
		w.layouts, w.printer = w.file.layouts, NewPrinter(c.format, *w.file.layouts)
	}
	size, ended := w.take(r)
	c.left -= r.Count() - w.before
	c.in.report(r)
	if ended {
		w.readErr = r.Err()
		c.closeFile()
	}
	return size, w.readErr == nil && w.printErr == nil && c.left > 0
}

// take moves a batch of records from r to the batch, or if they need no work straight to the output.
func (w *catWorker) take(r *seqfile.Reader) (size int, ended bool) {
	direct := w.printer.onlyCopies()
	for left := w.cat.left; left > 0 && size < batchSize; left-- {
		if !r.Next() {
			return size, true
		}
		key, value := r.Key(), r.Value()
		size += len(key) + len(value) + recordOverhead
		if w.atHuge = len(key)+len(value) >= hugeBatch; w.atHuge {
			break
		}
		if !direct {
			w.batch.add(key, value, r.Offset())
		} else if w.output, w.printErr = w.printer.appendDraft(w.output, key, value); w.printErr != nil {
			w.printErr = r.Wrap(w.printErr)
			break
		}
	}
	return size, false
}

func (w *catWorker) convert() {
	if w.printer == nil {
		return
	}
	if w.file.state != nil {
		w.from = *w.file.state.Load()
		w.printer.text, w.output, w.printErr = w.from, w.output[:0], nil
	}
	output := w.output
	for i := range w.batch.records {
		key, value := w.batch.record(i)
		var err error
		if output, err = w.printer.appendDraft(output, key, value); err != nil {
			w.printErr = &seqfile.Error{File: w.file.name, Offset: w.batch.records[i].origin, Record: w.before + int64(i) + 1, Err: err}
			break
		}
	}
	w.output = w.printer.finish(output, 0)
}

func (w *catWorker) deliver() error {
	state := w.file.state
	if state != nil && *state.Load() != w.from {
		w.convert()
	}
	err := cmp.Or(w.write(w.output), w.printErr)
	if err == nil && w.atHuge {
		err = w.writeHuge(w.cat.reader)
	}
	if state != nil {
		state.Store(new(w.printer.text))
	}
	return cmp.Or(err, w.readErr)
}

// writeHuge may use the reader, as the pipeline fills no batch beside a huge one.
func (w *catWorker) writeHuge(r *seqfile.Reader) error {
	pieces, err := w.printer.pieces(r.Key(), r.Value())
	if err != nil {
		return r.Wrap(err)
	}
	for piece := range pieces {
		if err := w.write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (w *catWorker) write(b []byte) (err error) {
	if len(b) > 0 {
		_, err = w.cat.out.Write(b)
	}
	return err
}
