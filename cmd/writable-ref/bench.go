package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/bench"
	"github.com/gowritable/writable/bench/report"
	"github.com/gowritable/writable/bench/versus"
	"github.com/gowritable/writable/internal/atomicfile"
	"github.com/gowritable/writable/internal/cli"
)

type benchFlags struct {
	versus.Options
	pattern, dir                   string
	quick, list, reportOnly, force bool
}

func init() {
	var f benchFlags
	command := &cobra.Command{
		Use:   "bench [--quick] [--survey] [--run PATTERN] -o DIR",
		Short: "Time Go beside Java Hadoop",
		Long: `Runs the same workloads on the same bytes in Go and in Java, by turns, and fails if their results differ.
Writes results.txt in Go's benchmark format to DIR, and from it benchstat.txt, report.md, report.html and headline.svg.`,
		Example: `  writable-ref bench --quick -o results
  writable-ref bench --runner local --run '^Sort/type=Text' -o results --force
  writable-ref bench --report-only -o results`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	flags := command.Flags()
	f.Java.JDK = "17,25"
	f.Java.AddFlags(flags)
	flags.Lookup("jdk").Usage = "the `JDKS` to take the fastest of for each row: releases or, with --runner local, folders"
	flags.StringVarP(&f.dir, "output", "o", "", "write the results and reports to `DIR`")
	flags.BoolVar(&f.force, "force", false, "replace the results that are in DIR")
	flags.StringVar(&f.pattern, "run", "", "run only the rows whose names match the regular expression `PATTERN`")
	flags.BoolVar(&f.list, "list", false, "print the names of the rows and run nothing")
	flags.BoolVar(&f.reportOnly, "report-only", false, "make the reports again from DIR/results.txt and run nothing")
	flags.BoolVar(&f.quick, "quick", false, "use shorter samples, and a fifth of the data for sorts and files")
	flags.BoolVar(&f.Survey, "survey", false, "run the survey of every other interface, on tiny and on awkward inputs, instead of the main rows")
	flags.IntVar(&f.Count, "count", 6, "take `N` samples of each side; 95% intervals need 6")
	flags.DurationVar(&f.SampleTime, "sample-time", 0, "the least length of a sample (default 40ms; 10ms with --quick)")
	flags.DurationVar(&f.Warmup, "warmup", 0, "the least warm-up of each JDK on a row (default 200ms; 80ms with --quick)")
	flags.BoolVar(&f.ForkEach, "fork-each", false, "start new JVMs for every row")
	flags.StringArrayVar(&f.JVMArgs, "jvm-arg", nil, "pass `ARG` to each JVM; may be repeated")
	flags.StringVar(&f.Writable, "writable", "", "the writable command to time (default: the one beside this command, or else built by go)")
	command.MarkFlagsMutuallyExclusive("list", "report-only")
	command.MarkFlagsMutuallyExclusive("run", "report-only")
	root.AddCommand(command)
}

func (f *benchFlags) run(command *cobra.Command) error {
	size, sizeName, sampleTime, warmup := bench.Full, "full", 40*time.Millisecond, 200*time.Millisecond
	if f.quick {
		size, sizeName, sampleTime, warmup = bench.Quick, "quick", 10*time.Millisecond, 80*time.Millisecond
	}
	f.SampleTime, f.Warmup = cmp.Or(f.SampleTime, sampleTime), cmp.Or(f.Warmup, warmup)
	pattern, err := regexp.Compile(f.pattern)
	if err != nil {
		return cli.Usagef("--run: %w", err)
	}
	list := bench.Rows
	if f.Survey {
		list = bench.Survey
	}
	rows := slices.DeleteFunc(list(size), func(row bench.Row) bool { return !pattern.MatchString(row.Name) })
	switch {
	case len(rows) == 0:
		return cli.Usagef("no row matches --run %s; --list prints their names", f.pattern)
	case f.list:
		for _, row := range rows {
			fmt.Fprintln(command.OutOrStdout(), row.Name)
		}
		return nil
	case f.dir == "":
		return cli.Usagef("-o DIR is required")
	case f.Count < 1 || f.SampleTime < 0 || f.Warmup < 0:
		return cli.Usagef("--count, --sample-time and --warmup must be positive")
	case f.reportOnly:
		return f.report(command)
	}
	return f.measure(command, rows, sizeName)
}

func (f *benchFlags) measure(command *cobra.Command, rows []bench.Row, sizeName string) error {
	// Opened first, so that a folder that cannot take the results is refused before the run.
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return err
	}
	for _, name := range []string{report.ResultsFile, report.BenchstatFile, report.MarkdownFile, report.PageFile, report.HeadlineFile} {
		path := filepath.Join(f.dir, name)
		if _, err := os.Lstat(path); err == nil && !f.force {
			return fmt.Errorf("%s exists; --force replaces it", path)
		}
	}
	out, err := atomicfile.Create(filepath.Join(f.dir, report.ResultsFile), atomicfile.Options{Overwrite: f.force})
	if err != nil {
		return err
	}
	defer func() { _ = out.Close() }() // only discards what was not committed

	if self, err := os.Executable(); err == nil && f.Writable == "" {
		f.Writable, _ = exec.LookPath(filepath.Join(filepath.Dir(self), "writable"))
	}
	f.JDKs = strings.Split(f.Java.JDK, ",")
	done := 0
	f.Done = func(r versus.Result) {
		done++
		command.PrintErrf("%3d/%d %v\n", done, len(rows), r)
	}
	results, err := versus.Run(command.Context(), rows, f.Options)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := results.Write(&text, sizeName); err != nil || text.Len() == 0 {
		return errors.Join(err, results.Err())
	}
	if _, err := text.WriteTo(out); err != nil {
		return err
	}
	if err := out.Commit(); err != nil {
		return err
	}
	return errors.Join(f.report(command), results.Err())
}

func (f *benchFlags) report(command *cobra.Command) error {
	if err := report.Make(f.dir); err != nil {
		return err
	}
	table, err := report.Benchstat(command.Context(), f.dir)
	if errors.Is(err, report.ErrNoBenchstat) {
		command.PrintErrf("There is no %s: %v\n", report.BenchstatFile, err)
	} else if err != nil {
		return err
	}
	_, err = command.OutOrStdout().Write(table)
	command.PrintErrln("The report is", filepath.Join(f.dir, report.PageFile))
	return err
}
