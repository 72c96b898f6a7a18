package bench

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/gowritable/writable/bench/internal/generated"
	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/compress"
	"github.com/gowritable/writable/codec/filesort"
	"github.com/gowritable/writable/codec/rawsort"
	"github.com/gowritable/writable/codec/seqfile"
)

func fileSortSurvey(size Size) []Row {
	text := randomTextRecords(size.of(sortRecords / 2))
	sized := func(u unsorted, records, bytes int) unsorted { u.records, u.size = records, bytes; return u }
	tiny := sized(text, tinyKeys, sortRecordSize)
	small := sized(text, size.of(2000)*tinyKeys, sortRecordSize)
	small.files = size.of(2000)
	words := text.with("words", func(p prose, b []byte) []byte { return codec.AppendText(b, p.appendWord(nil)) })
	few := text.with("few", func(p prose, b []byte) []byte { return codec.AppendText(b, p.vocabulary[p.r.IntN(5)]) })
	long := text.with("cyrillic", func(p prose, b []byte) []byte { return codec.AppendText(b, p.appendCyrillic(nil, 1000)) })
	urls := text.with("urls", func(p prose, b []byte) []byte { return codec.AppendText(b, appendRandom(p.appendURL(nil), p.r, 6)) })
	visits := text.with("visits", prose.appendVisit)
	visits.header.KeyClass = generated.Visit{}.JavaClass()

	// Large inputs of one key class and compression type take the same paths through Hadoop.
	row := func(name string, u unsorted, options filesort.Options) Row {
		r := fileSortRow(name, u, options)
		if u.records != tinyKeys {
			r.Java.JVM, r.Java.JVMArgs = "SortFile "+u.header.KeyClass+" "+u.header.Compression.String(), text.jvmArgs()
		}
		return r
	}
	var rows []Row
	for _, r := range []struct {
		name    string
		input   unsorted
		options filesort.Options
	}{
		{"output=file/input=tiny", tiny, filesort.Options{}},
		{"output=hash-parts/input=large", text, filesort.Options{Partitions: 16}},
		{"output=ranges/input=large", text, filesort.Options{Partitions: 16, TotalOrder: true}},
		{"output=mapfile/input=large", text, filesort.Options{MapFile: true}},
		{"input=record-snappy", text.compressed(seqfile.Record, compress.Snappy), filesort.Options{}},
		{"input=record-deflate", text.compressed(seqfile.Record, compress.Default), filesort.Options{}},
		{"input=small-files", small, filesort.Options{}},
		{"input=huge-values", sized(text, size.of(32), 2<<20), filesort.Options{}},
		{"input=long-cyrillic-keys", sized(long, size.of(50_000), 1100), filesort.Options{}},
		{"input=words", words, filesort.Options{}},
		{"input=urls/memory=tenth", sized(urls, text.records, 150), filesort.Options{Memory: max(text.ample()/32, rawsort.MinMemory)}},
		{"input=five-keys", few, filesort.Options{}},
		{"order=generated/input=visits", visits, filesort.Options{}},
		{"order=layout/input=visits", visits, filesort.Options{Key: visitLayout()}},
	} {
		r.options.Memory = cmp.Or(r.options.Memory, r.input.ample()) // Java's sort is stable only in memory.
		rows = append(rows, row(r.name, r.input, r.options))
	}

	// The command starts a process and waits for the disk, neither of which Java's side does.
	command := row("", text, filesort.Options{Memory: text.ample()})
	command.Name, command.Go = "SortCommand/input=large", func(s Setup) (Work, error) { return sortCommandWork(s, text.records) }
	return append(rows, command, Row{
		Name: "SortCommand/input=tiny/beside=count", Inputs: []Input{tiny.input()},
		Go:       func(s Setup) (Work, error) { return sortCommandWork(s, 1) },
		Baseline: func(s Setup) (Work, error) { return commandWork(s, "count", s.Inputs[0]) },
	})
}

func sortCommandWork(s Setup, items int) (Work, error) {
	output := filepath.Join(s.Scratch, "sorted.seq")
	work, err := commandWork(s, "sort", "-o", output, s.Inputs[0])
	work.Items = items
	work.Reset = func() error { return os.RemoveAll(output) }
	work.Digest = func() (uint64, error) { return digestRecords(output) }
	return work, err
}
