package versus

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/gowritable/writable/bench"
)

// Results is a whole run.
type Results struct {
	// Rows are in the order in which they were given.
	Rows    []Result
	options Options
	jdks    []string
	hadoop  string
}

// A Result is one row's measurements, or why it has none.
type Result struct {
	Row              bench.Row
	Err              error
	items, jdk       int
	goSide, peerSide side
}

type side struct {
	samples []sample
	outcome bench.Outcome
}

// A sample is some batches run back to back, with their mean time and allocations.
type sample struct {
	batches             int
	nanoseconds, allocs float64
}

func (s side) median() float64 {
	var values []float64
	for _, sample := range s.samples {
		values = append(values, sample.nanoseconds)
	}
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(values, &benchmath.DefaultThresholds), 0.95).Center
}

// String gives the row's name and its median times, or its failure, in one line.
func (r Result) String() string {
	switch {
	case r.Err != nil:
		return fmt.Sprintf("%s: FAILED: %v", r.Row.Name, r.Err)
	case r.goSide.samples == nil:
		return r.Row.Name + ": checked"
	}
	inGo, inPeer := r.goSide.median(), r.peerSide.median()
	each := func(batch float64) string {
		return benchunit.Scale(batch/1e9/float64(r.items), benchunit.Decimal) + "s"
	}
	peer := fmt.Sprint("JDK ", r.jdk)
	if r.Row.Baseline != nil {
		peer = "beside"
	}
	return fmt.Sprintf("%-48s Go %9s   %s %9s  %6.2fx", r.Row.Name, each(inGo), peer, each(inPeer), inPeer/inGo)
}

// Err returns the failures of all rows, or nil.
func (r *Results) Err() error {
	var errs []error
	for _, row := range r.Rows {
		if row.Err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", row.Row.Name, row.Err))
		}
	}
	return errors.Join(errs...)
}

func (r *Results) noteVersions(jvms []*jvm) {
	r.jdks = nil
	for _, j := range jvms {
		r.jdks, r.hadoop = append(r.jdks, j.version), j.hadoop
	}
}

// Write prints the rows that did not fail in Go's benchmark format, where an operation is one key
// or record. The header gives the machine, the versions, the options and the named size of inputs.
func (r *Results) Write(w io.Writer, inputs string) error {
	line := benchfmt.Result{Config: r.config(inputs)}
	out := benchfmt.NewWriter(w)
	for _, row := range r.Rows {
		if row.Err != nil {
			continue
		}
		for i := range row.goSide.samples {
			// A few stray allocations in a batch of many thousands are none for a record.
			allocs := math.Round(row.goSide.samples[i].allocs/float64(row.items)*1000) / 1000
			row.fill(&line, "go", row.goSide, i, benchfmt.Value{Value: allocs, Unit: "allocs/op"})
			if err := out.Write(&line); err != nil {
				return err
			}
			if row.Row.Baseline != nil {
				row.fill(&line, "baseline", row.peerSide, i)
			} else {
				row.fill(&line, "java", row.peerSide, i, benchfmt.Value{Value: float64(row.jdk), Unit: "jdk"})
			}
			if err := out.Write(&line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r Result) fill(line *benchfmt.Result, impl string, s side, i int, extra ...benchfmt.Value) {
	each := func(batch float64) float64 { return math.Round(batch/float64(r.items)*1e4) / 1e4 }
	line.Name = benchfmt.Name(r.Row.Name + "/impl=" + impl)
	line.Iters = s.samples[i].batches * r.items
	line.Values = append([]benchfmt.Value{{Value: each(s.samples[i].nanoseconds), Unit: "ns/op"}}, extra...)
	if s.outcome.OutputBytes > 0 {
		line.Values = append(line.Values, benchfmt.Value{Value: each(float64(s.outcome.OutputBytes)), Unit: "output-B/op"})
	}
}

func (r *Results) config(inputs string) []benchfmt.Config {
	var model string
	if cpus, err := cpu.Info(); err == nil && len(cpus) > 0 {
		model = cpus[0].ModelName
	}
	var failed []string
	for _, row := range r.Rows {
		if row.Err != nil {
			failed = append(failed, row.Row.Name)
		}
	}
	o, rows := r.options, "main"
	if o.Survey {
		rows = "survey"
	}
	var config []benchfmt.Config
	for _, pair := range [][2]string{
		{"goos", runtime.GOOS},
		{"goarch", runtime.GOARCH},
		{"cpu", model},
		{"cores", strconv.Itoa(runtime.GOMAXPROCS(0))},
		{"go", runtime.Version()},
		{"hadoop", r.hadoop},
		{"jdks", strings.Join(r.jdks, ", ")},
		{"jvm-args", strings.Join(slices.Concat(jvmArgs, o.JVMArgs), " ")},
		{"runner", string(o.Java.Runner)},
		{"rows", rows},
		{"inputs", inputs},
		{"samples", fmt.Sprintf("%d of %v or more, after a warm-up of %v or more", o.Count, o.SampleTime, o.Warmup)},
		{"failed", strings.Join(failed, " ")},
	} {
		if pair[1] != "" {
			config = append(config, benchfmt.Config{Key: pair[0], Value: []byte(pair[1]), File: true})
		}
	}
	return config
}
