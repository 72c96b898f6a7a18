package report

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"
)

// missed is the cell of a goal that was not reached.
const missed = "MISSED"

// A section is a part of the report. The page draws its figures; Markdown has only its tables.
type section struct {
	Title, Text string
	Tables      []table
	Folded      bool
	figures     []figure
}

type table struct {
	Head []string
	Rows [][]string
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// operations says what the rows of each operation measure.
var operations = map[string]string{
	"Encode":             "Values to one reused buffer. Go uses the Append functions where a type has one.",
	"Decode":             "One buffer to values. Go uses the Consume functions where a type has one; these do not copy Text and Bytes.",
	"WritableEncode":     "As Encode, with Go going through the Writable interface and a Writer.",
	"WritableDecode":     "As Decode, with Go going through the Writable interface and a Reader, and copying as Java does.",
	"Compare":            "Serialized keys, by each language's registered comparator.",
	"ObjectCompare":      "Serialized keys, read into two reused objects that are then compared.",
	"Hash":               "hashCode of keys held in memory.",
	"WidthEncode":        "As Encode, for VLongs of one magnitude.",
	"WidthDecode":        "As Decode, for VLongs of one magnitude.",
	"Sort":               "An index of serialized keys on one thread: rawsort against Hadoop's QuickSort.",
	"ParallelSort":       "As Sort, with Go on all cores.",
	"PatternSort":        "As Sort, for keys that are sorted, reversed, equal or of few values.",
	"Generated":          "The VLong pair from writable gen. Go is that, hand-written, or deserializing; Java is that, or deserializing.",
	"PrefixSort":         "Pairs of a ready-made prefix and a record number on one thread, against Spark's RadixSort.sortKeyPrefixArray.",
	"ParallelPrefixSort": "As PrefixSort, with Go on all cores.",
	"FileSort":           "A SequenceFile of 100-byte records into another, against SequenceFile.Sorter with the same memory: ample, or a tenth of the data. Go uses all cores.",
	"Read":               "A SequenceFile of Text keys and values, with Go on all cores.",
	"SerialRead":         "As Read, with Go on one core.",
	"Write":              "A SequenceFile of Text keys and values, with Go on all cores.",
	"SerialWrite":        "As Write, with Go on one core.",
	"Lookup":             "Random keys in an open MapFile.",
	"Cat":                "Whole processes: writable cat --format text against Hadoop's FsShell -text.",
}

func (r results) sections() []section {
	summary := section{
		Title: "Targets",
		Text: "Every ratio is Java's median time over Go's, so above 1× Go is the faster. Java has one thread, and Go " +
			"has all cores for files and cat. In Decode only Java copies Text and Bytes.",
		Tables: slices.DeleteFunc([]table{r.targetTable(), r.limitTable(), r.shortOfJava()},
			func(t table) bool { return t.Rows == nil }),
		figures: []figure{r.headline()},
	}
	if r.setting("inputs") != "full" {
		summary.Text += " This run did not use the full-size inputs, for which the goals are set."
	}
	if failed := r.setting("failed"); failed != "" {
		summary.Text += " These rows FAILED and are left out: " + failed
	}
	sections := slices.Concat([]section{summary}, r.comparatorGain(), r.widthChoice(), r.generatedCode())
	var seen []string
	for _, row := range r.rows {
		if operation := row.operation(); !slices.Contains(seen, operation) {
			seen = append(seen, operation)
			sections = append(sections, operationSection(operation, r.ofOperation(operation)))
		}
	}
	sections = append(sections, r.baselines()...)
	setup := table{Head: []string{"Setting", "Value"}}
	for _, c := range r.config {
		setup.add(c.Key, string(c.Value))
	}
	return append(sections, section{
		Title: "Setup",
		Text: "Times are medians for one key or record, ± their 95% confidence interval. A ratio's range, drawn as " +
			"whiskers, pairs the far ends of its two intervals. ~ marks a difference that is not significant (Mann-Whitney U).",
		Tables: []table{setup},
	})
}

func operationSection(operation string, rows []row) section {
	sized := slices.ContainsFunc(rows, func(r row) bool { return r.javaSide.outputBytes > 0 })
	t := table{Head: []string{"Workload", "Go", "Java", "JDK", "Ratio", "Range", "Go allocs"}}
	if sized {
		t.Head = append(t.Head, "Go bytes", "Java bytes")
	}
	var bars []bar
	for _, r := range rows {
		label, ratio := cmp.Or(r.label(), operation), r.ratio()
		b := bar{label, ratio, goColor}
		if ratio.center < 1 {
			b.color = javaColor
		}
		bars = append(bars, b)
		ratioCell, rangeCell := times(ratio.center), "needs 6 samples"
		if r.comparison.P > r.comparison.Alpha {
			ratioCell = "~" + ratioCell
		}
		if ratio.bounded() {
			rangeCell = times(ratio.lo) + " to " + times(ratio.hi)
		}
		cells := []string{
			label, withInterval(r.goSide.seconds), withInterval(r.javaSide.seconds), fmt.Sprint(r.javaSide.jdk),
			ratioCell, rangeCell, r.allocs(),
		}
		if sized {
			cells = append(cells, fmt.Sprintf("%.1f", r.goSide.outputBytes), fmt.Sprintf("%.1f", r.javaSide.outputBytes))
		}
		t.add(cells...)
	}
	return section{
		Title: operation + ": " + times(meanRatio(rows)), Text: operations[operation], Tables: []table{t}, Folded: true,
		figures: []figure{barPlot("Java's time over Go's", bars)},
	}
}

func (r row) allocs() string { return fmt.Sprintf("%.4g", r.goSide.allocs) }

// times prints a ratio to two significant digits or more.
func times(ratio float64) string {
	switch {
	case ratio >= 100:
		return fmt.Sprintf("%.0f×", ratio)
	case ratio >= 10:
		return fmt.Sprintf("%.1f×", ratio)
	case ratio < 0.1:
		return fmt.Sprintf("%.2g×", ratio)
	}
	return fmt.Sprintf("%.2f×", ratio)
}

func duration(seconds float64) string { return benchunit.Scale(seconds, benchunit.Decimal) + "s" }

func withInterval(s benchmath.Summary) string {
	return duration(s.Center) + " ± " + s.PctRangeString()
}
