package report

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/aclements/go-moremath/stats"
	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
)

const confidence = 0.95

// results is a results file, summed up row by row.
type results struct {
	config []benchfmt.Config
	rows   []row
	// besideBaseline are the rows with no Java side. Their javaSide is the baseline.
	besideBaseline []row
}

// A row is one workload, measured in both languages.
type row struct {
	name             string // without "Benchmark" and "/impl="
	goSide, javaSide side
	comparison       benchmath.Comparison
}

// A side is one language's measurements of a row, for one key or record.
type side struct {
	seconds                  benchmath.Summary
	outputBytes, allocs, jdk float64
}

// An interval is an estimate and its bounds, which are not finite if there were too few samples.
type interval struct{ center, lo, hi float64 }

func (i interval) bounded() bool { return i.lo > 0 && !math.IsInf(i.hi, 0) }

// quotient divides two medians. Its bounds pair the far ends of their intervals.
func quotient(a, b benchmath.Summary) interval {
	return interval{a.Center / b.Center, a.Lo / b.Hi, a.Hi / b.Lo}
}

// ratio is Java's time over Go's.
func (r row) ratio() interval { return quotient(r.javaSide.seconds, r.goSide.seconds) }

func (r row) operation() string {
	operation, _, _ := strings.Cut(r.name, "/")
	return operation
}

// workload is the name after the operation, such as "type=Text/values=urls".
func (r row) workload() string {
	_, workload, _ := strings.Cut(r.name, "/")
	return workload
}

// label is the workload in short, such as "Text urls".
func (r row) label() string {
	parts := strings.Split(r.workload(), "/")
	for i, part := range parts {
		if key, value, ok := strings.Cut(part, "="); ok {
			parts[i] = value
			if strings.Trim(value, "0123456789") == "" {
				parts[i] += " " + key
			}
		}
	}
	return strings.Join(parts, " ")
}

func (r results) row(name string) (row, bool) {
	i := slices.IndexFunc(r.rows, func(r row) bool { return r.name == name })
	if i < 0 {
		return row{}, false
	}
	return r.rows[i], true
}

func (r results) where(keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(r.rows), func(r row) bool { return !keep(r) })
}

func (r results) ofOperation(operation string) []row {
	return r.where(func(r row) bool { return r.operation() == operation })
}

func (r results) setting(key string) string {
	for _, c := range r.config {
		if c.Key == key {
			return string(c.Value)
		}
	}
	return ""
}

func meanRatio(rows []row) float64 {
	ratios := make([]float64, len(rows))
	for i, r := range rows {
		ratios[i] = r.ratio().center
	}
	return stats.GeoMean(ratios)
}

// samples holds the values of one language's lines for one row, by unit.
type samples map[string][]float64

func (s samples) of(unit string) *benchmath.Sample {
	return benchmath.NewSample(s[unit], &benchmath.DefaultThresholds)
}

func (s samples) summary(unit string) benchmath.Summary {
	if len(s[unit]) == 0 {
		return benchmath.Summary{}
	}
	return benchmath.AssumeNothing.Summary(s.of(unit), confidence)
}

func (s samples) side() side {
	return side{
		seconds:     s.summary("sec/op"),
		outputBytes: s.summary("output-B/op").Center,
		allocs:      s.summary("allocs/op").Center,
		jdk:         s.summary("jdk").Center,
	}
}

// parse reads Go's benchmark format. Every row must have lines that end in /impl=go, and in /impl=java or /impl=baseline.
func parse(in io.Reader, fileName string) (results, error) {
	var res results
	var names []string
	byImpl := map[string]map[string]samples{"go": {}, "java": {}, "baseline": {}}
	reader := benchfmt.NewReader(in, fileName)
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.SyntaxError:
			return res, record
		case *benchfmt.Result:
			_, line := record.Pos()
			name, impl, _ := strings.Cut(record.Name.String(), "/impl=")
			if byImpl[impl] == nil {
				return res, fmt.Errorf("%s:%d: the name does not end in /impl=go, /impl=java or /impl=baseline", fileName, line)
			}
			if seconds, _ := record.Value("sec/op"); !(seconds > 0) || math.IsInf(seconds, 0) {
				return res, fmt.Errorf("%s:%d: no positive time in ns/op", fileName, line)
			}
			if names == nil {
				res.config = record.Clone().Config
			}
			if byImpl["go"][name] == nil {
				names = append(names, name)
				for _, rows := range byImpl {
					rows[name] = samples{}
				}
			}
			for _, v := range record.Values {
				byImpl[impl][name][v.Unit] = append(byImpl[impl][name][v.Unit], v.Value)
			}
		}
	}
	if err := reader.Err(); err != nil {
		return res, err
	}
	if names == nil {
		return res, errors.New(fileName + ": no benchmark results; it must be UTF-8 text in Go's benchmark format")
	}
	for _, name := range names {
		inGo, inPeer, rows := byImpl["go"][name], byImpl["java"][name], &res.rows
		if len(inPeer) == 0 {
			inPeer, rows = byImpl["baseline"][name], &res.besideBaseline
		}
		if len(inGo) == 0 || len(inPeer) == 0 {
			return res, fmt.Errorf("%s: %s was measured in only one language", fileName, name)
		}
		*rows = append(*rows, row{
			name: name, goSide: inGo.side(), javaSide: inPeer.side(),
			comparison: benchmath.AssumeNothing.Compare(inGo.of("sec/op"), inPeer.of("sec/op")),
		})
	}
	return res, nil
}
