package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/codec/seqfile"
	"github.com/gowritable/writable/internal/cli"
	"github.com/gowritable/writable/internal/records"
)

type writeCommand struct {
	layout             layoutFlags
	output             outputFlags
	format             records.Format
	like               string
	metadata           []string
	append, hasHeader  bool
	maxSize, blockSize sizeLimit
}

func init() {
	c := &writeCommand{format: records.JSON, blockSize: seqfile.DefaultBlockSize}
	cmd := &cobra.Command{
		Use:   "write --key T --value T [flags] -o OUT [FILE]",
		Short: "Write records to a SequenceFile or MapFile",
		Long: `Write the records in FILE, or on standard input, to a SequenceFile or MapFile.
It is the inverse of "writable cat". The output appears whole or not at all.

Formats:
  json  one {"key":...,"value":...} a line
  text  a key, a tab and a value a line, with no quoting
  raw   each serialized key and value behind its length as 4 big-endian bytes
  csv   a key and a value a row, with quoting, as a spreadsheet saves them
  tsv   the same with tabs`,
		Example: `  writable write --key text --value int --format text -o counts.seq counts.tsv
  writable write --key long --value text --codec snappy -o events.seq events.jsonl
  writable cat old.seq | writable write --like old.seq --codec zstd -o new.seq`,
		Args: takes("[FILE]"),
		RunE: c.run,
	}
	flags := cmd.Flags()
	addChoice(cmd, &c.format, "format", "how the input spells records", records.JSON, records.Text, records.Raw, records.CSV, records.TSV)
	flags.BoolVar(&c.hasHeader, "header", false, "leave out the first line, which names the columns")
	flags.StringVar(&c.like, "like", "", "take classes, compression and metadata from the SequenceFile at `PATH`")
	flags.StringArrayVar(&c.metadata, "metadata", nil, "put `NAME=VALUE` in the header; may be repeated")
	flags.BoolVar(&c.append, "append", false, "add to the output if it exists, keeping its header")
	flags.Var(&c.blockSize, "block-size", "how much to compress at once with --compress block")
	c.maxSize.add(cmd, "line, key or value")
	c.layout.add(cmd)
	c.layout.charset.add(cmd)
	c.output.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("append", "force")
	cmd.MarkFlagsMutuallyExclusive("append", "mapfile")
	root.AddCommand(cmd)
}

func (c *writeCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.output.check(); err != nil {
		return err
	}
	if c.append && c.output.path == stdoutName {
		return cli.Usagef("--append needs a file, not standard output")
	}
	if c.hasHeader && c.format == records.Raw {
		return cli.Usagef("--format raw has no lines, so no --header")
	}
	layouts, err := c.layout.layouts()
	if err != nil {
		return err
	}
	header, err := c.header(layouts)
	if err != nil {
		return err
	}
	layouts = layouts.For(header)
	if c.format != records.JSON && c.format != records.Raw { // where nothing else shows that a value is hex
		warnOfUnknownClass("key", layouts.Key)
		warnOfUnknownClass("value", layouts.Value)
	}

	name, input := records.Stdin, cmd.InOrStdin()
	if len(args) == 1 && args[0] != records.Stdin {
		name = args[0]
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		input = file
	}
	out, err := c.create(cmd, header, layouts.Key)
	if err != nil {
		return err
	}
	defer out.Abort()
	bar := newFileBar("writing", name)
	defer bar.finish()
	err = records.Load(cmd.Context(), sinkFor(out, header, layouts), records.Source{
		Name: records.DisplayName(name), Reader: &progressReader{Reader: input, bar: bar},
		Format: c.format, Layouts: layouts, MaxSize: int(c.maxSize), Header: c.hasHeader,
		OnQuotes: sync.OnceFunc(func() {
			bar.clear()
			warnf("--format text keeps double quotes as part of the text; --format tsv removes those of a spreadsheet")
		}),
	})
	if err != nil {
		return err
	}
	return commit(cmd, out)
}

func warnOfUnknownClass(role string, t *schema.Type) {
	if class, named := records.ClassOf(t); named && records.IsUndecoded(t) {
		warnf("%q has no known layout, so each %s is taken as its bytes in hex; describe it as in --%[2]s 'CLASS=LAYOUT'", class, role)
	}
}

// sinkFor guards out against a layout that is not that of the header's class, which
// then came from the file to append to or to be like.
func sinkFor(out records.Sink, header seqfile.Header, layouts records.Layouts) records.Sink {
	keyClass, _ := records.ClassOf(layouts.Key)
	valueClass, _ := records.ClassOf(layouts.Value)
	if keyClass == header.KeyClass && valueClass == header.ValueClass {
		return out
	}
	return records.Checked(out, header)
}

func (c *writeCommand) create(cmd *cobra.Command, header seqfile.Header, key *schema.Type) (recordFile, error) {
	options := c.output.options()
	options.BlockSize = int(c.blockSize)
	if c.append {
		return seqfile.Append(c.output.path, header, &options)
	}
	return c.output.create(cmd, header, key, options)
}

// header starts from that of the file to append to or to be like, and applies the flags.
func (c *writeCommand) header(layouts records.Layouts) (header seqfile.Header, err error) {
	model := c.like
	_, statErr := os.Stat(c.output.path)
	appending := c.append && !errors.Is(statErr, fs.ErrNotExist)
	if appending {
		model = c.output.path
	}
	if model == records.Stdin {
		return header, cli.Usagef("--like needs a file, not standard input")
	}
	if model != "" {
		if header, err = firstHeader(model); err != nil {
			return header, err
		}
	}
	if header.KeyClass, err = headerClass("key", layouts.Key, header.KeyClass); err != nil {
		return header, err
	}
	if header.ValueClass, err = headerClass("value", layouts.Value, header.ValueClass); err != nil {
		return header, err
	}
	metadata := map[string]string{}
	maps.Copy(metadata, header.Metadata)
	for _, pair := range c.metadata {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return header, cli.Usagef("--metadata %q is not NAME=VALUE", pair)
		}
		metadata[name] = value
	}
	if appending && !maps.Equal(metadata, header.Metadata) {
		return header, fmt.Errorf("%s: appending cannot change the metadata", c.output.path)
	}
	return c.output.withCompression(seqfile.Header{
		KeyClass: header.KeyClass, ValueClass: header.ValueClass,
		Compression: header.Compression, Codec: header.Codec, Metadata: metadata,
	})
}

func firstHeader(path string) (seqfile.Header, error) {
	files, err := seqfile.Files(path)
	if err != nil {
		return seqfile.Header{}, err
	}
	if len(files) == 0 {
		return seqfile.Header{}, fmt.Errorf("%s holds no SequenceFile", path)
	}
	return new(records.Input).Header(files[0])
}

// headerClass picks a column's class: that of its type, or else the model's.
func headerClass(role string, t *schema.Type, ofModel string) (string, error) {
	if t == nil && ofModel == "" {
		return "", cli.Usagef("give the type of the %ss with --%[1]s, such as --%[1]s text", role)
	}
	if t == nil {
		return ofModel, nil
	}
	class, readable := records.ClassOf(t)
	if !readable && ofModel != "" {
		return ofModel, nil
	}
	if !readable {
		warnf("the header will call the %ss %s, which Java cannot read; name their class as in --%[1]s 'com.example.Name=LAYOUT'", role, class)
	}
	return class, nil
}

type progressReader struct {
	io.Reader
	bar  *fileBar
	done int64
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.done += int64(n)
	r.bar.set(r.done)
	return n, err
}
