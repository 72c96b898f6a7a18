package filesort

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/seqfile"
)

// reportStep is the cost of the records between looks at Progress, the context and the memory.
const reportStep = 1 << 20

func cost(key, value []byte) int64 { return size(key, value) + 16 }
func size(key, value []byte) int64 { return int64(len(key)) + int64(len(value)) }

func (j *job) isStdin(name string) bool { return name == stdioName && j.Stdin != nil }

func (j *job) listFiles(inputs []string) (files []string, err error) {
	for _, input := range inputs {
		found := []string{input}
		if !j.isStdin(input) {
			if found, err = seqfile.Files(input); err != nil {
				return nil, err
			}
		}
		files = append(files, found...)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no SequenceFile to sort in %q", strings.Join(inputs, " "))
	}
	return files, nil
}

func (j *job) open(file string) (*seqfile.Reader, error) {
	if !j.isStdin(file) {
		return seqfile.Open(file, &j.Read)
	}
	options := j.Read
	options.Name = "standard input"
	return seqfile.NewReader(j.Stdin, &options)
}

// canKeepValuesStored reports whether all values are compressed one by one just
// as the output wants them, so that they need not be compressed again.
func (j *job) canKeepValuesStored(files []string, output seqfile.Header) bool {
	if output.Compression != seqfile.Record || j.Read.OnDamage != nil {
		return false
	}
	for _, file := range files {
		if info, err := os.Stat(file); j.isStdin(file) || err != nil || !info.Mode().IsRegular() {
			return false // A pipe cannot be opened twice.
		}
		in, err := j.open(file)
		if err != nil || in.Close() != nil || !sameCompression(in.Header(), output) {
			return false // Reading it will report any error.
		}
	}
	return true
}

func sameCompression(a, b seqfile.Header) bool {
	return a.Compression == b.Compression && a.Codec == b.Codec
}

// checkKey fails on bytes that are not exactly one key, as a comparator would give them an arbitrary place.
func (j *job) checkKey(key []byte) error {
	j.fields.Reset(key)
	if j.probe.ReadFields(&j.fields); j.fields.Err() == nil && !j.fields.More() {
		return nil
	}
	return fmt.Errorf("the key is no %v: %w", j.Key, cmp.Or(codec.Unmarshal(key, j.probe), codec.ErrInvalid)) // slower, but it explains
}

// read adds the records of one file to the sort, and closes it.
func (j *job) read(in *seqfile.Reader, file string) (err error) {
	defer func() { err = errors.Join(err, in.Close()) }()
	if j.Read.StoredValues && !sameCompression(in.Header(), j.out.header) {
		return fmt.Errorf("%s was replaced during the sort", file)
	}
	if h := in.Header(); h.KeyClass != j.header.KeyClass || h.ValueClass != j.header.ValueClass {
		return fmt.Errorf("%s holds %q and %q, but the first input holds %q and %q",
			file, h.KeyClass, h.ValueClass, j.header.KeyClass, j.header.ValueClass)
	}
	var (
		unreported, read int64
		// The record or block at frameOffset has about read-frameStart bytes so far.
		frameOffset, frameStart int64
	)
	for in.Next() {
		key, value := in.Key(), in.Value()
		if err := j.checkKey(key); err != nil {
			return in.Wrap(err)
		}
		partition, err := j.parts.unsorted(key)
		if err != nil {
			return in.Wrap(err)
		}
		if err := j.sorter.Add(partition, key, value); err != nil {
			return err
		}
		j.records++
		read += size(key, value)
		if unreported += cost(key, value); unreported >= reportStep {
			if unreported = 0; in.Offset() != frameOffset {
				frameOffset, frameStart = in.Offset(), read-size(key, value)
			}
			if err := cmp.Or(j.makeRoom(read-frameStart, size(key, value), in.Header()), j.report(in)); err != nil {
				return err
			}
		}
	}
	if err := j.report(in); err != nil {
		return err
	}
	j.bytesRead += in.Position()
	return in.Err()
}

func (j *job) report(in *seqfile.Reader) error {
	j.Progress(j.bytesRead+in.Position(), 0)
	return j.ctx.Err()
}
