// Package bench defines workloads that run on the same bytes in Go and in Java Hadoop.
//
// Its own benchmarks time the Go sides and need no Java. Package versus times both sides, and
// package report presents the results.
package bench

import (
	"fmt"
	"slices"
)

// A Size scales the inputs of the slow rows.
type Size int

// The sizes, each of which divides the number of keys or records.
const (
	Full  Size = 1
	Quick Size = 5
	Tiny  Size = 200 // enough to check results, too little to time
)

func (s Size) of(items int) int { return max(items/int(s), 2) }

// Rows returns the rows that the main goals are set for, in the order of the report.
func Rows(size Size) []Row {
	return join(size,
		valueRows(size),
		sortRows(size),
		fileRows(size),
		lookupRows(size),
		catRows(size),
		generatedRows(size),
		fileSortRows(size),
	)
}

// Survey returns rows for every other way to read, write, compare or sort, on tiny inputs and on
// large ones of awkward shapes.
func Survey(size Size) []Row {
	return join(size,
		valueSurvey(size),
		fileSurvey(size),
		sortSurvey(size),
		commandSurvey(size),
		suiteSurvey(size),
	)
}

func join(size Size, lists ...[]Row) []Row {
	rows := slices.Concat(lists...)
	for i := range rows {
		if java := &rows[i].Java; java.Reload && !java.mayShare(size) {
			java.JVM, java.Reload = "", false
		}
	}
	return rows
}

// mayShare reports whether the time saved by reloading in a shared JVM is worth its bias. The
// streams cannot be reloaded, and their mixed profile slows deserializing by up to a half.
func (j Java) mayShare(size Size) bool {
	deserializes := j.Class == javaPackage+"Decode" || slices.Contains(j.Args, "object")
	return size == Tiny || size == Quick && !deserializes
}

// A Row is one job, done in both languages or, if Java has no such job, timed beside a baseline.
type Row struct {
	// Name is an operation and its parameters, such as "Encode/type=Long".
	Name   string
	Inputs []Input
	// OneCore runs Go with GOMAXPROCS=1.
	OneCore bool
	// Go prepares the Go side, off the clock.
	Go   func(Setup) (Work, error)
	Java Java
	// Baseline, if set, takes Java's place: other Go work on the same items, such as a raw scan.
	// The row's name then ends in "/beside=" and a word for it.
	Baseline func(Setup) (Work, error)
}

// BaselineRow returns a row whose Go side is r's baseline.
func (r Row) BaselineRow() Row {
	return Row{Name: r.Name, Inputs: r.Inputs, OneCore: r.OneCore, Go: r.Baseline}
}

// JavaSide identifies what Java does for the row. Rows with the same one share Java's samples.
func (r Row) JavaSide() string {
	if r.Baseline != nil {
		return r.Name
	}
	id := fmt.Sprintf("%s %q", r.Java.Class, r.Java.Args)
	for _, input := range r.Inputs {
		id += " " + input.Name
	}
	return id
}

// An Input is a file or folder that is made once and read by both sides.
type Input struct {
	// Name is a file name that no input with other content has.
	Name string
	Make func(path string) error
}

// Setup is what the Go side of a row starts from.
type Setup struct {
	// Inputs holds the paths of the row's inputs.
	Inputs []string
	// Scratch is an empty folder for its output.
	Scratch string
	// Writable returns the path of the writable command.
	Writable func() (string, error)
}

// Work is the prepared Go side of a row. Only Items and Run are required.
type Work struct {
	// Items is the number of keys or records in a batch. Results are given for one item.
	Items int
	// Run does the whole batch once. It returns a checksum that depends on the work done, is
	// cheap beside it, and must equal Java's. Nothing else is timed.
	Run func() (uint64, error)
	// Reset comes before each Run, to undo the last one.
	Reset func() error
	// Digest sums up all that the last Run produced, and must equal Java's.
	Digest func() (uint64, error)
	// OutputBytes returns how many bytes the last Run produced.
	OutputBytes func() (int64, error)
	Close       func() error
}

// Java is the Java side of a row.
type Java struct {
	// Class is the full name of a class that implements Workload, in javaref/src/bench.
	Class string
	Args  []string
	// JVM names a JVM that the row shares with the others that name it. They should take the same
	// paths through Hadoop, or one's profile slows the next. If it is empty, the row has its own.
	JVM string
	// Reload gives the row a private copy of Hadoop's classes, and so a profile of its own in a
	// shared JVM. The JDK's classes stay shared, so at Full size the row gets its own JVM instead.
	Reload bool
	// JVMArgs are further options for a JVM that the row has to itself.
	JVMArgs []string
}

const javaPackage = "io.github.gowritable.bench."

// inMemory is the Java side of a row that uses no stream but DataInputBuffer and DataOutputBuffer.
func inMemory(class string, args ...string) Java {
	return Java{Class: javaPackage + class, Args: args, JVM: "memory", Reload: true}
}
