package differential

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/gowritable/writable/codec/compress"
	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/codec/seqfile"
	"github.com/gowritable/writable/conformance/testee"
	"github.com/gowritable/writable/internal/random"
)

// askAboutFile has both sides write a random SequenceFile, and read the one that the codec
// writes: whole, by a split, and damaged.
func (g *generator) askAboutFile(ctx context.Context) {
	s := g.source
	write, records := g.randomFile()
	write, _ = write.about(records)
	written := g.askCodec(ctx, &write)
	if written.Unsupported != "" {
		return
	}
	g.add(write, records)
	file := written.Hex
	if file == nil {
		return // the question above shows it
	}
	read := question{request: testee.Request{Op: testee.OpSeqRead}}
	g.add(read, [][]byte{file})
	g.add(question{request: read.request, damaged: true}, [][]byte{s.Mutate(file)})
	read.request.Split = &[2]int64{int64(s.Intn(2) * s.Intn(len(file)+2)), int64(s.Intn(len(file) + 2))}
	g.add(read, [][]byte{file})
}

func (g *generator) randomFile() (write question, records [][]byte) {
	s := g.source
	column := func() *schema.Type {
		return schema.MustParse(random.Pick(s, "null", "int", "vlong", "double", "text", "text", "bytes", "md5"))
	}
	key, value := column(), column()
	r := &write.request
	*r = testee.Request{Op: testee.OpSeqWrite, Sync: make([]byte, 16)}
	for i := range r.Sync {
		r.Sync[i] = byte(s.Uint32())
	}
	r.KeyClass, r.ValueClass = key.JavaClass(), value.JavaClass()
	r.SyncInterval, r.BlockSize = random.Pick(s, 0, 1+s.Intn(200)), random.Pick(s, 0, 1+s.Intn(100))
	most := 30
	if r.Compression = random.Pick(s, "none", "none", "record", "block"); r.Compression != "none" {
		most = 8
		name := random.Pick(s, "Default", "Deflate", "Gzip", "Snappy", "Lz4")
		if s.OneIn(30) { // each of their streams costs milliseconds
			name = random.Pick(s, "BZip2", "ZStandard")
		}
		r.Codec = hadoopIO + "compress." + name + "Codec"
	}
	for range s.Intn(4) {
		r.Metadata = append(r.Metadata, [2]string{s.String(), s.String()})
	}
	for range s.Intn(most) {
		k, _ := s.ValueOf(key) // stock classes always have one
		v, _ := s.ValueOf(value)
		records = append(records, k, v)
	}
	return write, records
}

// explainFile is explain for the operations on SequenceFiles.
func (s *session) explainFile(ctx context.Context, d *disagreement) string {
	says := func(words string) bool { return strings.Contains(d.ours.Detail, words) }
	switch {
	case !d.damaged || d.request.Op != testee.OpSeqRead:
		return s.explainWrittenFile(ctx, d)
	case d.java.Rejected != "":
		missing := strings.Contains(d.java.Detail, "ClassNotFoundException") || strings.Contains(d.java.Detail, "NoClassDefFoundError")
		if missing && d.ours.KeyClass != "" && (!isKnown(d.ours.KeyClass) || !isKnown(d.ours.ValueClass)) {
			return "unknown-class-name"
		}
	case d.java.KeyClass == "": // Java failed
	case says(" a compressed block") || says(" a compressed value"):
		return "damaged-stream"
	case d.java.Compression == "block" && (says("the file is truncated") || says("a block does not start with a sync marker") ||
		says("the lengths in a block do not match") || says("a length or count is out of range")):
		return "damaged-block"
	case says("a record of no bytes") || says("bytes with a key of -"):
		return "damaged-record"
	case d.differsOnlyAfterEmptyFrames():
		return "empty-frame"
	}
	return ""
}

// differsOnlyAfterEmptyFrames: Java ends a Snappy or LZ4 stream at an empty frame, and so gives
// no bytes for a value that starts with one.
func (d *disagreement) differsOnlyAfterEmptyFrames() bool {
	if d.ours.Codec != compress.Snappy.JavaClass() && d.ours.Codec != compress.LZ4.JavaClass() || d.ours.Compression != "record" {
		return false
	}
	stored, err := seqfile.NewReader(bytes.NewReader(d.request.Hex), &seqfile.ReaderOptions{StoredValues: true})
	if err != nil {
		return false
	}
	defer func() { _ = stored.Close() }() // Nothing was written.
	asJava := d.ours
	asJava.Records = slices.Clone(asJava.Records)
	for i := 0; i < len(asJava.Records) && stored.Next(); i++ {
		if bytes.HasPrefix(stored.Value(), []byte{0, 0, 0, 0}) {
			asJava.Records[i][1] = testee.Hex{}
		}
	}
	return testee.Diff(&d.java, &asJava) == nil
}

// explainWrittenFile allows a compressed file other bytes than Java's, if both read the same.
func (s *session) explainWrittenFile(ctx context.Context, d *disagreement) string {
	if d.request.Op != testee.OpSeqWrite || d.request.Compression == "none" || d.java.Hex == nil || d.ours.Hex == nil {
		return ""
	}
	read := func(file []byte) testee.Response {
		return s.askCodec(ctx, &question{request: testee.Request{Op: testee.OpSeqRead, Hex: file}})
	}
	java, ours := read(d.java.Hex), read(d.ours.Hex)
	if java.KeyClass == "" || testee.Diff(&java, &ours) != nil || len(java.Records) != len(d.request.Records) {
		return ""
	}
	return "compressor-bytes"
}
