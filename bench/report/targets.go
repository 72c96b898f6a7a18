package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A target is a goal for Java's time over Go's, in the rows whose names match a pattern.
type target struct {
	title    string
	pattern  string
	mean     float64 // the least geometric mean
	floor    float64 // the least for any one row
	headline bool    // whether the headline plot shows it
}

var targets = []target{
	{"Encode", `^Encode/`, 8, 1, true},
	{"Decode", `^Decode/`, 4, 1, true},
	{"Decode, copying as Java does", `^WritableDecode/`, 1, 1, true},
	{"Raw compare", `^Compare/`, 2, 1, true},
	{"Hash Text and Bytes", `^Hash/type=(Text|Bytes)`, 2, 1, true},
	{"Sort, one thread", `^Sort/`, 10, 5, true},
	{"Spark's radix sort, one thread", `^PrefixSort/`, 1, 1, false},
	{"Spark's radix sort, Go on all cores", `^ParallelPrefixSort/`, 2, 2, false},
	{"Sort a file, in memory", `^FileSort/.*memory=ample`, 5, 5, true},
	{"Sort a file of ten times the memory", `^FileSort/.*memory=tenth`, 5, 5, true},
	{"Read, uncompressed", `^Read/compress=none`, 6, 6, true},
	{"Read, BLOCK Snappy", `^Read/compress=block/codec=snappy`, 4.5, 4.5, true},
	{"Read, BLOCK zlib", `^Read/compress=block/codec=deflate`, 3, 3, true},
	{"Write, uncompressed", `^Write/compress=none`, 4, 4, true},
	{"Write, BLOCK Snappy", `^Write/compress=block/codec=snappy`, 3, 3, true},
	{"Write, BLOCK zlib", `^Write/compress=block/codec=deflate`, 4, 4, true},
	{"Read, other codecs and RECORD", `^Read/compress=(record|block/codec=(gzip|bzip2|lz4|zstd))`, 2, 2, false},
	{"Write, other codecs and RECORD", `^Write/compress=(record|block/codec=(gzip|bzip2|lz4|zstd))`, 2, 2, false},
	{"MapFile look-up", `^Lookup/`, 2, 2, false},
	{"cat, large file", `^Cat/file=large`, 15, 15, true},
	{"cat, tiny file", `^Cat/file=tiny`, 50, 50, false},
	{"Every row", ``, 1, 1, false},
}

// A limit is a goal for something other than time: the most that any matching row may measure.
type limit struct {
	title   string
	pattern string
	measure func(row) float64
	most    float64
}

var limits = []limit{
	{
		"Go's BLOCK zlib file size over Java's", `^Write/compress=block/codec=deflate`,
		func(r row) float64 { return r.goSide.outputBytes / r.javaSide.outputBytes }, 1.05,
	},
	{
		"Go's allocations a record: scalars, Text and Bytes",
		`^((Writable)?(En|De)code|Compare|Hash)/type=(V?Int|V?Long|Double|Text|Bytes)`,
		func(r row) float64 { return r.goSide.allocs }, 0,
	},
}

func matches(pattern, name string) bool { return regexp.MustCompile(pattern).MatchString(name) }

func (r results) matching(pattern string) []row {
	return r.where(func(r row) bool { return matches(pattern, r.name) })
}

// noneFailed is false if a row that matches is missing because it failed, so that no goal is met without it.
func (r results) noneFailed(pattern string) bool {
	return !slices.ContainsFunc(strings.Fields(r.setting("failed")), func(name string) bool { return matches(pattern, name) })
}

func byRatio(a, b row) int { return cmp.Compare(a.ratio().center, b.ratio().center) }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return missed
}

func (r results) targetTable() table {
	t := table{Head: []string{"Target", "Rows", "Goal", "Geometric mean", "Goal for each row", "Worst", "Worst row", "Result"}}
	for _, target := range r.targets() {
		rows := r.matching(target.pattern)
		if len(rows) == 0 {
			continue
		}
		mean, worst := meanRatio(rows), slices.MinFunc(rows, byRatio)
		t.add(target.title, strconv.Itoa(len(rows)), fmt.Sprintf("%g×", target.mean), times(mean),
			fmt.Sprintf("%g×", target.floor), times(worst.ratio().center), worst.name,
			verdict(mean >= target.mean && worst.ratio().center >= target.floor && r.noneFailed(target.pattern)))
	}
	return t
}

func (r results) limitTable() table {
	t := table{Head: []string{"Limit", "Rows", "At most", "Worst", "Worst row", "Result"}}
	for _, limit := range limits {
		rows := r.matching(limit.pattern)
		if len(rows) == 0 || r.isSurvey() {
			continue
		}
		worst := slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(limit.measure(a), limit.measure(b)) })
		t.add(limit.title, strconv.Itoa(len(rows)), fmt.Sprint(limit.most), fmt.Sprintf("%.4g", limit.measure(worst)),
			worst.name, verdict(limit.measure(worst) <= limit.most && r.noneFailed(limit.pattern)))
	}
	return t
}

// onAllCores matches the rows in which Go may use every core. Java's side of each has one thread.
const onAllCores = `^(Read|Write|FileSort|Cat|Parallel\w+)/`

func coresNote(rows []row) string {
	if slices.ContainsFunc(rows, func(r row) bool { return matches(onAllCores, r.name) }) {
		return " (Go on all cores)"
	}
	return ""
}

// headline plots the main targets' geometric means, or all rows' if none of those was measured.
func (r results) headline() figure {
	var bars []bar
	for _, target := range r.targets() {
		rows := r.matching(target.pattern)
		if len(rows) > 0 && (target.headline || target.pattern == "" && bars == nil) {
			bars = append(bars, bar{label: target.title + coresNote(rows), value: interval{center: meanRatio(rows)}, color: goColor})
		}
	}
	return barPlot("Times as fast as Java Hadoop (geometric mean, log scale)", bars)
}
