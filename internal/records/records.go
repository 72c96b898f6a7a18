// Package records moves the records of SequenceFiles to and from the formats that the
// commands print and read.
package records

import (
	"fmt"
	"strings"

	"github.com/gowritable/writable/codec/charset"
	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/codec/seqfile"
)

// A Format is a way to spell records.
type Format string

// The formats. Payload and Lines are only printed, and CSV and TSV only read.
const (
	JSON    Format = "json"    // one {"key":...,"value":...} a line
	Text    Format = "text"    // what hadoop fs -text prints
	Raw     Format = "raw"     // the serialized key and value, each behind a 4-byte length
	Payload Format = "payload" // the bare bytes of each Text or BytesWritable value
	Lines   Format = "lines"   // Payload with a newline after each value
	CSV     Format = "csv"     // a key and a value a row, quoted as by a spreadsheet
	TSV     Format = "tsv"     // CSV with tabs
)

// Layouts says how to understand serialized keys and values.
type Layouts struct {
	// Key and Value are nil to go by the classes that a file's header names.
	Key, Value *schema.Type
	// Charset is that of every Text, or nil for UTF-8.
	Charset *charset.Charset
	// OnUnknown, if set, hears of a class that is left in hex for want of a layout.
	// It may be called from several goroutines, and many times for one class.
	OnUnknown func(class string)
}

// For returns l with the types that it leaves open taken from a header.
func (l Layouts) For(header seqfile.Header) Layouts {
	if l.Key == nil {
		l.Key = l.forClass(header.KeyClass)
	}
	if l.Value == nil {
		l.Value = l.forClass(header.ValueClass)
	}
	return l
}

func (l Layouts) forClass(class string) *schema.Type {
	t, known := schema.ForClass(class)
	if !known && l.OnUnknown != nil {
		l.OnUnknown(class)
	}
	return t
}

// hexLayout is the word for bytes that are not decoded at all.
const hexLayout = "hex"

// Undecoded returns the type that src names if it is "hex" or could be the full name of
// a class, and else nil. The values of an unknown class are their bytes in hex.
func Undecoded(src string) *schema.Type {
	if !strings.EqualFold(src, hexLayout) && !isQualifiedName(src) {
		return nil
	}
	t, _ := schema.ForClass(src)
	return t
}

// IsUndecoded reports whether t is a class with no layout, whose values are just their bytes.
func IsUndecoded(t *schema.Type) bool {
	_, known := schema.ForClass(t.JavaClass())
	return t.Kind() == schema.Custom && !known
}

func isQualifiedName(s string) bool {
	return strings.Contains(strings.Trim(s, "."), ".") && !strings.ContainsAny(s, "{}<>,:=/\\ \t")
}

// ClassOf returns the class that a header gives for t. It reports false if t has no
// class by which Java could read a file.
func ClassOf(t *schema.Type) (class string, ok bool) {
	class = t.JavaClass()
	if t.Name() == "" && (t.Kind() == schema.Array || t.Kind() == schema.Array2D) {
		return class, false // Only a subclass knows what the elements are.
	}
	if class == "" || strings.EqualFold(class, hexLayout) {
		return "Unnamed", false
	}
	return class, true
}

func unknownFormat(format Format) error { return fmt.Errorf("unknown record format %q", format) }
