package bench

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/compress"
	"github.com/gowritable/writable/codec/mapfile"
	"github.com/gowritable/writable/codec/seqfile"
)

// A recordWriter is the Writer of a SequenceFile or a MapFile.
type recordWriter interface {
	Append(key, value codec.Writable) error
	AppendRaw(key, value []byte) error
	Close() error
}

// writeRow writes records that are held in memory, as objects or serialized. The way is create,
// append or mapfile. Hadoop does not wait for the disk, and so nor does Go here.
func (j fileJob) writeRow(operation, way string, typed bool) Row {
	h := j.header()
	return Row{
		Name: j.rowName(operation), Inputs: []Input{j.recordsInput()},
		Java: j.javaSide("WriteRecords", way, h.KeyClass, h.ValueClass, strings.ToUpper(j.compression.String()), h.Codec),
		Go: func(s Setup) (Work, error) {
			w := &fileWriting{fileJob: j, way: way, header: h, setup: s, folder: filepath.Join(s.Scratch, "out")}
			return Work{
				Items: j.items(), Reset: w.reset,
				Run:    func() (uint64, error) { return sumTimes(j.times, func(i int) (uint64, error) { return 0, w.write(i) }) },
				Digest: func() (uint64, error) { return withResult(w, digestRecords) },
				OutputBytes: func() (int64, error) {
					size, err := withResult(w, fileSize)
					return int64(j.times) * size, err
				},
			}, w.load(typed)
		},
	}
}

// appendRow adds the records of j to the file of old.
func (j fileJob) appendRow(old fileJob) Row {
	row := j.writeRow("FileAppend", "append", true)
	row.Inputs = append(row.Inputs, old.fileInput())
	return row
}

// A fileWriting is the Go side of a writeRow.
type fileWriting struct {
	fileJob
	way, folder string
	header      seqfile.Header
	setup       Setup
	serialized  *keys
	objects     []codec.Writable // nil for raw writing
	memory      bytes.Buffer
}

func (w *fileWriting) load(typed bool) (err error) {
	if w.serialized, err = readKeys(w.setup.Inputs[0]); err != nil || !typed {
		return err
	}
	types := [...]reflect.Type{reflect.TypeOf(w.set.key).Elem(), reflect.TypeOf(w.set.value).Elem()}
	w.objects = make([]codec.Writable, w.serialized.count())
	for i := range w.objects {
		w.objects[i] = reflect.New(types[i%2]).Interface().(codec.Writable)
		if err := codec.Unmarshal(w.serialized.at(i), w.objects[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *fileWriting) output(i int) string { return filepath.Join(w.folder, strconv.Itoa(i)) }

func (w *fileWriting) reset() error {
	if err := errors.Join(os.RemoveAll(w.folder), os.Mkdir(w.folder, 0o777)); err != nil || w.way != "append" {
		return err
	}
	old, err := os.ReadFile(w.setup.Inputs[1])
	for i := 0; i < w.times && err == nil; i++ {
		err = os.WriteFile(w.output(i), old, 0o666)
	}
	return err
}

func (w *fileWriting) open(i int) (recordWriter, error) {
	opts := seqfile.WriterOptions{NoFsync: true, Checksum: w.via == viaCRC}
	switch {
	case w.via == viaStream:
		w.memory.Reset()
		return seqfile.NewWriter(&w.memory, w.header, &opts)
	case w.way == "append":
		return seqfile.Append(w.output(i), w.header, &opts)
	case w.way == "mapfile":
		return mapfile.Create(w.output(i), w.header, &mapfile.WriterOptions{Data: opts})
	}
	return seqfile.Create(w.output(i), w.header, &opts)
}

func (w *fileWriting) write(i int) error {
	out, err := w.open(i)
	if err != nil {
		return err
	}
	for i, n := 0, w.serialized.count(); i < n && err == nil; i += 2 {
		if w.objects != nil {
			err = out.Append(w.objects[i], w.objects[i+1])
		} else {
			err = out.AppendRaw(w.serialized.at(i), w.serialized.at(i+1))
		}
	}
	return out.Close() // It repeats any error.
}

// withResult calls f with the last SequenceFile that was written.
func withResult[T any](w *fileWriting, f func(path string) (T, error)) (result T, err error) {
	path := w.output(w.times - 1)
	if w.way == "mapfile" {
		path = filepath.Join(path, "data")
	} else if w.via == viaStream {
		if err := os.WriteFile(path, w.memory.Bytes(), 0o666); err != nil {
			return result, err
		}
	}
	return f(path)
}

// codecRows compresses and decompresses one stream of prose. An item is a kilobyte of it.
func codecRows(size Size) []Row {
	var packing, unpacking []Row
	for _, f := range formats {
		if c, err := compress.Parse(f.codecName); err == nil && f.compression == seqfile.Block {
			kilobytes := size.of(f.records / 50)
			packing = append(packing, codecRow("Compress", f.codecName, c, kilobytes))
			unpacking = append(unpacking, codecRow("Decompress", f.codecName, c, kilobytes))
		}
	}
	return append(packing, unpacking...)
}

func codecRow(operation, name string, c compress.Codec, kilobytes int) Row {
	text := func() []byte { return newProse(seeded("stream")).appendWords(nil, 1000*kilobytes) }
	plain := Input{strconv.Itoa(kilobytes) + "kB.txt", func(path string) error { return os.WriteFile(path, text(), 0o666) }}
	packed := Input{plain.Name + "." + name, func(path string) error {
		stream, err := c.Compress(nil, text())
		return errors.Join(err, os.WriteFile(path, stream, 0o666))
	}}
	return Row{
		Name: operation + "/codec=" + name, Inputs: []Input{plain, packed},
		Java: Java{Class: javaPackage + "CodecStream", Args: []string{strings.ToLower(operation), c.JavaClass()}, JVM: "CodecStream"},
		Go: func(s Setup) (Work, error) {
			data, dataErr := os.ReadFile(s.Inputs[0])
			stream, streamErr := os.ReadFile(s.Inputs[1])
			work := Work{Items: kilobytes, Digest: func() (uint64, error) {
				result, err := c.Decompress(nil, stream, math.MaxInt)
				return crc(result), err
			}}
			work.Run = func() (_ uint64, err error) {
				data, err = c.Decompress(data[:0], stream, math.MaxInt)
				return uint64(len(data)), err
			}
			if operation == "Compress" {
				work.OutputBytes = func() (int64, error) { return int64(len(stream)), nil }
				work.Run = func() (_ uint64, err error) {
					stream, err = c.Compress(stream[:0], data)
					return 0, err
				}
			}
			return work, errors.Join(dataErr, streamErr)
		},
	}
}
