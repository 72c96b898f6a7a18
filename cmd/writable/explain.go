package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema"
)

type explainCommand struct {
	values valueFlags
}

func init() {
	var c explainCommand
	cmd := &cobra.Command{
		Use:   "explain --type T HEX",
		Short: "Show every byte of a value with its offset and meaning",
		Long: `Show every byte of one value with its offset, field and meaning. Bad bytes are explained
as far as they go, and then the error follows. A HEX of - is all of standard input.`,
		Example: `  writable explain --type vlong 8c3b9aca00
  writable explain --type MapWritable '00 00000001 8c 0161 85 00000001'`,
		Args: cobra.MatchAll(takes("HEX..."), hexArguments),
		RunE: c.run,
	}
	c.values.add(cmd)
	root.AddCommand(cmd)
}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	t, json, err := c.values.parse()
	if err != nil {
		return err
	}
	b, err := readHex(cmd, strings.Join(args, " ")) // so that spaced hex needs no quotes
	if err != nil {
		return err
	}
	spans, failure := json.Explain(t, b)
	return cmp.Or(printSpans(cmd.OutOrStdout(), b, spans), failure)
}

// printSpans prints a table, in which a long span takes several rows.
func printSpans(w io.Writer, b []byte, spans []schema.Span) error {
	const bytesPerRow, widestField = 8, 40
	bytesWidth, fieldWidth := len("BYTES"), len("FIELD")
	for _, s := range spans {
		bytesWidth = max(bytesWidth, 3*min(s.End-s.Start, bytesPerRow)-1)
		fieldWidth = max(fieldWidth, min(utf8.RuneCountInString(s.Path), widestField))
	}
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, "OFFSET  %-*s  %-*s  MEANING\n", bytesWidth, "BYTES", fieldWidth, "FIELD")
	var printer codec.Printer
	var part codec.BytesWritable
	for _, s := range spans {
		field, meaning := cmp.Or(s.Path, "-"), s.Meaning
		for at := s.Start; at == s.Start || at < s.End; at += bytesPerRow {
			offset := strconv.Itoa(at)
			line := pad(append(pad(out.AvailableBuffer(), len("OFFSET")-len(offset)), offset...), 2)
			end := len(line) + bytesWidth + 2
			part = b[at:min(at+bytesPerRow, s.End)]
			line = printer.Append(line, &part)
			line = append(pad(line, end-len(line)), field...)
			line = append(pad(line, max(fieldWidth-utf8.RuneCountInString(field), 0)+2), meaning...)
			_, _ = out.Write(append(bytes.TrimRight(line, " "), '\n')) // Flush reports it.
			field, meaning = "", ""
		}
	}
	return out.Flush()
}

func pad(line []byte, spaces int) []byte {
	for range spaces {
		line = append(line, ' ')
	}
	return line
}
