package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/internal/cli"
)

func init() {
	cmd := &cobra.Command{
		Use:   "sizes [--] NUMBER...",
		Short: "Show how many bytes a number takes in each integer type",
		Long: `Show the bytes and length of each number as an IntWritable, LongWritable, VIntWritable
and VLongWritable. Given -, read a sample of whole numbers, separated by white space, from
standard input and say which type stores it smallest.`,
		Example: `  writable sizes -- 127 1000000000 -113
  seq 1 100000 | writable sizes -`,
		Args: takes("NUMBER..."),
		RunE: runSizes,
	}
	cmd.SetFlagErrorFunc(hintAtDashes)
	root.AddCommand(cmd)
}

// An integerType is one way to store a whole number.
type integerType struct {
	name   string
	narrow bool // it holds 32 bits
	append func(b []byte, n int64) []byte
}

var integerTypes = [...]integerType{
	{"IntWritable", true, func(b []byte, n int64) []byte { return codec.AppendInt(b, int32(n)) }},
	{"LongWritable", false, codec.AppendLong},
	{"VIntWritable", true, codec.AppendVLong},
	{"VLongWritable", false, codec.AppendVLong},
}

func (t integerType) holds(n int64) bool { return !t.narrow || n == int64(int32(n)) }

func runSizes(cmd *cobra.Command, args []string) (err error) {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	switch {
	case !slices.Contains(args, "-"):
		err = printSizes(table, args)
	case len(args) == 1:
		err = printSampleSizes(table, cmd)
	default:
		err = cli.Usagef("give either numbers or -, not both")
	}
	if err != nil {
		return err
	}
	return table.Flush()
}

func printSizes(table io.Writer, args []string) error {
	var json schema.JSON
	var n codec.LongWritable
	fmt.Fprintln(table, "NUMBER\tTYPE\tLENGTH\tBYTES")
	for _, arg := range args {
		if err := json.ParsePlain([]byte(arg), &n); err != nil {
			return cli.Usagef("%w", err)
		}
		for _, t := range integerTypes {
			if b := t.append(nil, int64(n)); t.holds(int64(n)) {
				fmt.Fprintf(table, "%d\t%s\t%d\t%x\n", n, t.name, len(b), b)
			} else {
				fmt.Fprintf(table, "%d\t%s\t-\tdoes not fit\n", n, t.name)
			}
		}
	}
	return nil
}

// A sample is what some numbers take in each of integerTypes.
type sample struct {
	count          int64
	totals, misfit [len(integerTypes)]int64
}

func readSample(cmd *cobra.Command) (s sample, err error) {
	var json schema.JSON
	var n codec.LongWritable
	scratch := make([]byte, 0, codec.MaxVLongSize)
	err = eachInputLine(cmd, func(line []byte) error {
		for word := range bytes.FieldsSeq(line) {
			if err := json.ParsePlain(word, &n); err != nil {
				return err
			}
			s.count++
			for i, t := range integerTypes {
				if s.totals[i] += int64(len(t.append(scratch, int64(n)))); !t.holds(int64(n)) {
					s.misfit[i]++
				}
			}
		}
		return nil
	})
	if err == nil && s.count == 0 {
		err = errors.New("no numbers on standard input")
	}
	return s, err
}

func printSampleSizes(table io.Writer, cmd *cobra.Command) error {
	s, err := readSample(cmd)
	if err != nil {
		return err
	}
	least, smallest := int64(math.MaxInt64), []string{}
	fmt.Fprintln(table, "TYPE\tBYTES\tPER NUMBER")
	for i, t := range integerTypes {
		if s.misfit[i] > 0 {
			fmt.Fprintf(table, "%s\t-\tcannot hold %d of them\n", t.name, s.misfit[i])
			continue
		}
		fmt.Fprintf(table, "%s\t%d\t%.2f\n", t.name, s.totals[i], float64(s.totals[i])/float64(s.count))
		if s.totals[i] < least {
			least, smallest = s.totals[i], nil
		}
		if s.totals[i] == least {
			smallest = append(smallest, t.name)
		}
	}
	fmt.Fprintf(table, "\nSmallest for this sample of %d: %s\n", s.count, strings.Join(smallest, " or "))
	return nil
}
