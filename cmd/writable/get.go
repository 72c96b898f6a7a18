package main

import (
	"bufio"
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec/mapfile"
	"github.com/gowritable/writable/internal/cli"
	"github.com/gowritable/writable/internal/records"
)

type getCommand struct {
	read   readFlags
	layout layoutFlags
	format records.Format
}

func init() {
	c := &getCommand{format: records.JSON}
	cmd := &cobra.Command{
		Use:   "get [flags] MAPFILE [--] KEY...",
		Short: "Look keys up in a MapFile, or in a job's folder of them",
		Long: `Print the record of each KEY in a MapFile, or in a job's folder of them, as "writable cat" would.
A scalar key is typed plainly and any other as JSON. Put -- before keys that start with a dash.
Given - alone, it reads one key a line from standard input.
A missing key gets a message, and exit status 1 once the others are done.`,
		Example: `  writable get crawldb/current http://example.com/
  writable get --format payload images cat.png > cat.png
  writable get numbers -- -5 12`,
		Args: takes("MAPFILE", "KEY..."),
		RunE: c.run,
	}
	addChoice(cmd, &c.format, "format", "how to print records", records.JSON, records.Text, records.Raw, records.Payload, records.Lines)
	c.layout.add(cmd)
	c.layout.charset.add(cmd)
	c.read.add(cmd)
	cmd.SetFlagErrorFunc(hintAtDashes)
	root.AddCommand(cmd)
}

func (c *getCommand) run(cmd *cobra.Command, args []string) (err error) {
	layouts, err := c.layout.layouts()
	if err != nil {
		return err
	}
	options, err := mapFileOptions(&c.read, layouts)
	if err != nil {
		return err
	}
	parts, err := mapfile.OpenParts(args[0], options)
	if err != nil {
		return err
	}
	defer func() { _ = parts.Close() }()
	hintAtUnknownClasses(&layouts)
	layouts = layouts.For(parts.Header())
	l := lookup{
		parts: parts, out: bufferedOutput(cmd),
		parser: records.NewParser(records.Text, layouts), printer: records.NewPrinter(c.format, layouts),
	}
	if keys := args[1:]; len(keys) == 1 && keys[0] == records.Stdin && cmd.ArgsLenAtDash() < 0 {
		err = eachInputLine(cmd, func(typed []byte) error {
			if len(typed) == 0 {
				return nil
			}
			key, err := l.parser.Key(typed)
			if err != nil {
				return err
			}
			return l.print(key, string(typed))
		})
	} else {
		err = l.printAll(keys)
	}
	return cmp.Or(err, l.out.Flush(), l.missing)
}

// mapFileOptions orders the keys by --key if it is given, and else by their class.
func mapFileOptions(read *readFlags, layouts records.Layouts) (options *mapfile.ReaderOptions, err error) {
	options = &mapfile.ReaderOptions{Data: read.options()}
	if layouts.Key != nil {
		options.Compare, err = keyOrder(layouts.Key)
	}
	return options, err
}

type lookup struct {
	parts   *mapfile.Parts
	parser  *records.Parser
	printer *records.Printer
	out     *bufio.Writer
	missing error
}

func (l *lookup) printAll(typed []string) (err error) {
	keys := make([][]byte, len(typed))
	for i := range typed {
		if keys[i], err = l.parser.Key([]byte(typed[i])); err != nil {
			return cli.Usagef("%q: %w", typed[i], err)
		}
	}
	for i, key := range keys {
		if err := l.print(key, typed[i]); err != nil {
			return err
		}
	}
	return nil
}

func (l *lookup) print(key []byte, typed string) error {
	value, found, err := l.parts.GetRaw(key)
	if err != nil {
		return err
	}
	if !found {
		err := l.out.Flush() // keeps results and messages in order
		warnf("key %q not found", typed)
		l.missing = cli.ErrReported
		return err
	}
	record, err := l.printer.Append(l.out.AvailableBuffer(), key, value)
	if err != nil {
		return fmt.Errorf("key %q: %w", typed, err)
	}
	_, err = l.out.Write(record)
	return err
}
