package bench_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gowritable/writable/bench"
)

func BenchmarkEncode(b *testing.B)             { benchmarkRows(b) }
func BenchmarkWritableEncode(b *testing.B)     { benchmarkRows(b) }
func BenchmarkDecode(b *testing.B)             { benchmarkRows(b) }
func BenchmarkWritableDecode(b *testing.B)     { benchmarkRows(b) }
func BenchmarkCompare(b *testing.B)            { benchmarkRows(b) }
func BenchmarkObjectCompare(b *testing.B)      { benchmarkRows(b) }
func BenchmarkHash(b *testing.B)               { benchmarkRows(b) }
func BenchmarkWidthEncode(b *testing.B)        { benchmarkRows(b) }
func BenchmarkWidthDecode(b *testing.B)        { benchmarkRows(b) }
func BenchmarkSort(b *testing.B)               { benchmarkRows(b) }
func BenchmarkParallelSort(b *testing.B)       { benchmarkRows(b) }
func BenchmarkPatternSort(b *testing.B)        { benchmarkRows(b) }
func BenchmarkGenerated(b *testing.B)          { benchmarkRows(b) }
func BenchmarkPrefixSort(b *testing.B)         { benchmarkRows(b) }
func BenchmarkParallelPrefixSort(b *testing.B) { benchmarkRows(b) }
func BenchmarkRead(b *testing.B)               { benchmarkRows(b) }
func BenchmarkSerialRead(b *testing.B)         { benchmarkRows(b) }
func BenchmarkWrite(b *testing.B)              { benchmarkRows(b) }
func BenchmarkSerialWrite(b *testing.B)        { benchmarkRows(b) }
func BenchmarkLookup(b *testing.B)             { benchmarkRows(b) }
func BenchmarkCat(b *testing.B)                { benchmarkRows(b) }
func BenchmarkFileSort(b *testing.B)           { benchmarkRows(b) }

func BenchmarkSurvey(b *testing.B) { benchmarkNamed(b, bench.Survey, "") }

// benchmarkRows times the main rows whose operation b is named after.
func benchmarkRows(b *testing.B) {
	benchmarkNamed(b, bench.Rows, strings.TrimPrefix(b.Name(), "Benchmark")+"/")
}

// benchmarkNamed times the Go side of the rows whose names have the prefix. With -short the slow
// rows have the smaller inputs of a quick run.
func benchmarkNamed(b *testing.B, list func(bench.Size) []bench.Row, prefix string) {
	size := bench.Full
	if testing.Short() {
		size = bench.Quick
	}
	space := bench.Workspace{Dir: b.TempDir()}
	run := func(name string, row bench.Row) {
		b.Run(name, func(b *testing.B) {
			if err := start(b, &space, row).Benchmark(b); err != nil {
				b.Fatal(err)
			}
		})
	}
	for _, row := range list(size) {
		if workload, ok := strings.CutPrefix(row.Name, prefix); ok {
			run(workload+"/impl=go", row)
			if row.Baseline != nil {
				run(workload+"/impl=baseline", row.BaselineRow())
			}
		}
	}
}

func allRows(size bench.Size) []bench.Row { return append(bench.Rows(size), bench.Survey(size)...) }

func start(t testing.TB, space *bench.Workspace, row bench.Row) *bench.Job {
	job, err := space.Start(t.Context(), row)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := job.Close(); err != nil {
			t.Error(err)
		}
	})
	return job
}

func TestEveryRowHasItsOwnNameAndABenchmark(t *testing.T) {
	source, err := os.ReadFile("bench_test.go")
	if err != nil {
		t.Fatal(err)
	}
	wellFormed := regexp.MustCompile(`^([A-Z]\w+)(/\w+=[\w.-]+)+$`)
	seen := map[string]bool{}
	main := len(bench.Rows(bench.Full))
	for i, row := range allRows(bench.Full) {
		parts := wellFormed.FindStringSubmatch(row.Name)
		switch {
		case parts == nil:
			t.Errorf("%s is not of the form Operation/key=value", row.Name)
		case seen[row.Name]:
			t.Errorf("two rows are named %s", row.Name)
		case (row.Baseline != nil) != strings.Contains(row.Name, "/beside=") || (row.Baseline != nil) != (row.Java.Class == ""):
			t.Errorf("%s must have either a Java side, or a baseline and /beside= in its name", row.Name)
		case i < main && !strings.Contains(string(source), "func Benchmark"+parts[1]+"("):
			t.Errorf("%s has no function Benchmark%s", row.Name, parts[1])
		}
		seen[row.Name] = true
	}
}

// Without Java, the rows that share a Java side can still be held to each other.
func TestRowsWithOneJavaSideAgree(t *testing.T) {
	space := bench.Workspace{Dir: t.TempDir()}
	outcomes := map[string]bench.Outcome{}
	for _, row := range allRows(bench.Tiny) {
		t.Run(row.Name, func(t *testing.T) {
			job := start(t, &space, row)
			if row.Baseline != nil {
				if items := start(t, &space, row.BaselineRow()).Items(); items != job.Items() {
					t.Errorf("it has %d items, and its baseline %d", job.Items(), items)
				}
			}
			got, err := job.Outcome()
			if err != nil {
				t.Fatal(err)
			}
			got.OutputBytes = 0
			if want, ok := outcomes[row.JavaSide()]; ok && got != want {
				t.Errorf("got %+v, but an earlier row gave %+v", got, want)
			}
			outcomes[row.JavaSide()] = got
		})
	}
}

func TestJavaDeserializesOnlyInItsOwnJVM(t *testing.T) {
	for _, size := range []bench.Size{bench.Full, bench.Quick} {
		for _, row := range bench.Rows(size) {
			deserializes := strings.Contains(row.Name, "Decode/") || strings.HasPrefix(row.Name, "ObjectCompare/")
			if row.Java.Reload && (size == bench.Full || deserializes) {
				t.Errorf("at 1/%d size, %s shares a JVM", size, row.Name)
			}
		}
	}
}
