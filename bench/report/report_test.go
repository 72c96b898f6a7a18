package report_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gowritable/writable/bench"
	"github.com/gowritable/writable/bench/report"
)

// lines returns six samples of each side. They have the given medians and spread by 10% either way.
func lines(name string, inGo, inJava float64, goMore, javaMore string) string {
	var text strings.Builder
	for _, spread := range []float64{0.9, 1, 1, 1, 1, 1.1} {
		fmt.Fprintf(&text, "Benchmark%s/impl=go 100 %v ns/op %s\n", name, inGo*spread, goMore)
		fmt.Fprintf(&text, "Benchmark%s/impl=java 100 %v ns/op 25 jdk %s\n", name, inJava*spread, javaMore)
	}
	return text.String()
}

func times(name string, inGo, inJava float64) string { return lines(name, inGo, inJava, "", "") }

const survey = "rows: survey\n"

func beside(name string, inGo, baseline float64) string {
	return strings.ReplaceAll(times(name, inGo, baseline), "/impl=java", "/impl=baseline")
}

func folder(t *testing.T, results string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, report.ResultsFile), []byte(results), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

// made returns one of the files that Make writes for the results.
func made(t *testing.T, results, name string) string {
	t.Helper()
	dir := folder(t, results)
	if err := report.Make(dir); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestMarkdown(t *testing.T) {
	width := func(bits int, size, inGo, inJava float64) string {
		return lines(fmt.Sprint("WidthEncode/type=VLong/bits=", bits), inGo, inJava, "", fmt.Sprint(size, " output-B/op"))
	}
	for _, c := range []struct{ name, results, want string }{
		{
			"a target is met by the geometric mean", times("Encode/type=Int", 1, 3) + times("Encode/type=Long", 1, 27),
			"| Encode | 2 | 8× | 9.00× | 1× | 3.00× | Encode/type=Int | met |",
		},
		{
			"one slow row misses it", times("Encode/type=Int", 2, 1) + times("Encode/type=Long", 1, 800),
			"| Encode | 2 | 8× | 20.0× | 1× | 0.50× | Encode/type=Int | MISSED |",
		},
		{"a low mean misses it", times("Decode/type=Int", 1, 3), "| Decode | 1 | 4× | 3.00× | 1× | 3.00× | Decode/type=Int | MISSED |"},
		{
			"a row has medians and a range", times("Hash/type=Text/values=urls", 9, 99),
			"| Text urls | 9.000ns ± 10% | 99.00ns ± 10% | 25 | 11.0× | 9.00× to 13.4× | 0 |",
		},
		{"a small ratio keeps its digits", times("Hash/type=Int", 400, 1), "| 0.0025× |"},
		{"a tie is marked", times("Hash/type=Int", 1, 1), `| \~1.00× |`},
		{
			"one sample has no range", "BenchmarkHash/type=Int/impl=go 1 1 ns/op\nBenchmarkHash/type=Int/impl=java 1 2 ns/op\n",
			"| needs 6 samples |",
		},
		{
			"a larger file misses its limit", lines("Write/compress=block/codec=deflate", 1, 9, "53 output-B/op", "50 output-B/op"),
			"| 1.05 | 1.06 | Write/compress=block/codec=deflate | MISSED |",
		},
		{"an allocation misses its limit", lines("Decode/type=Text", 1, 9, "1 allocs/op", ""), "| 0 | 1 | Decode/type=Text | MISSED |"},
		{
			"the gain of raw comparators", times("Compare/type=Int", 2, 5) + times("ObjectCompare/type=Int", 12, 15),
			"6.00× in Go and 3.00× in Java",
		},
		{
			"where variable length wins",
			lines("Encode/type=Long", 1, 10, "", "8 output-B/op") + width(63, 9, 3, 50) + width(7, 1, 2, 5) + width(16, 3, 3, 20),
			"| Bytes | 1 | 3 | 9 | 8 | 7, 16 bits |\n| Go, ns | 2 | 3 | 3 | 1 | none |\n| Java, ns | 5 | 20 | 50 | 10 | 7 bits |",
		},
		{"small inputs are pointed out", "inputs: quick\n" + times("Hash/type=Int", 1, 2), "did not use the full-size inputs"},
		{
			"a failed row misses its target", "failed: Hash/type=Int Encode/type=Long\n" + times("Encode/type=Int", 1, 9),
			"| 9.00× | Encode/type=Int | MISSED |",
		},
		{"but not the others", "failed: Hash/type=Int\n" + times("Encode/type=Int", 1, 9), "| Encode | 1 | 8× | 9.00× | 1× | 9.00× | Encode/type=Int | met |"},
		{"a survey has one goal", survey + times("Encode/type=MD5", 2, 3), "| Every row beside Java | 1 | 2× | 1.50× | 2× | 1.50× | Encode/type=MD5 | MISSED |"},
		{
			"and lists the rows under it", survey + times("A/x=1", 2, 3) + times("B/x=1", 1, 2) + times("C/x=1", 2, 1),
			"|---|\n| C/x=1 | 2.000ns ± 10% | 1.000ns ± 10% | 0.50× |\n| A/x=1 | 2.000ns ± 10% | 3.000ns ± 10% | 1.50× |\n\n",
		},
		{"a baseline has no goal", survey + beside("Count/beside=scan", 4, 1), "| Count | scan | 4.000ns ± 10% | 1.000ns ± 10% | 0.25× | 0 |  |"},
		{"but JSON beside text has", survey + beside("Cat/format=json/beside=text", 4, 1), "| 0.25× | 0 | MISSED |"},
		{"which is a half", survey + beside("Cat/format=json/beside=text", 2, 1), "| 0.50× | 0 | met |"},
		{"failed rows are named", "failed: Sort/type=Int\n" + times("Hash/type=Int", 1, 2), "FAILED and are left out: Sort/type=Int"},
	} {
		if got := made(t, c.results, report.MarkdownFile); !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q in\n%s", c.name, c.want, got)
		}
	}
}

func TestWindowsTextGivesTheSameReport(t *testing.T) {
	results := "inputs: full\n" + times("Encode/type=Int", 1, 3)
	saved := "\ufeff" + strings.ReplaceAll(results, "\n", "\r\n\r\n")
	if got, want := made(t, saved, report.MarkdownFile), made(t, results, report.MarkdownFile); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEveryRowIsDescribedAndPlotted(t *testing.T) {
	var results strings.Builder
	operations := map[string]bool{}
	for _, row := range bench.Rows(bench.Full) {
		results.WriteString(lines(row.Name, 1, 3, "8 output-B/op", "8 output-B/op"))
		operation, _, _ := strings.Cut(row.Name, "/")
		operations[operation] = true
	}
	page := made(t, results.String(), report.PageFile)
	for _, match := range regexp.MustCompile(`<h2>(.*)</h2>\n<p></p>`).FindAllStringSubmatch(page, -1) {
		t.Errorf("%s: the operation has no description", match[1])
	}
	// Besides one for each operation: the headline, one for comparators and three for magnitudes.
	if got, want := strings.Count(page, "<svg"), len(operations)+5; got != want {
		t.Errorf("the page has %d plots, want %d", got, want)
	}
	if outside := regexp.MustCompile(`<script|src=|href="[^#d]|url\(`).FindString(page); outside != "" {
		t.Errorf("the page is not self-contained: it has %s", outside)
	}
}

func TestNamesStayText(t *testing.T) {
	const markup = `<script>|[a](b)&"`
	results := "cpu: " + markup + "\n" + times(markup+"/type="+markup, 1, 2)
	for _, name := range []string{report.PageFile, report.MarkdownFile} {
		if got := made(t, results, name); strings.Contains(got, "<script>") || !strings.Contains(got, "script") {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestHeadlineIsAnSVGOfTheTargets(t *testing.T) {
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(made(t, times("Decode/type=Int", 2, 9), report.HeadlineFile)), &svg); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(svg.Texts, "|"); !strings.Contains(got, "Decode") || !strings.Contains(got, "4.50×") {
		t.Errorf("its texts are %s", got)
	}
}

func TestHeadlineSaysWhereTermsAreNotEqual(t *testing.T) {
	results := times("Decode/type=Text", 1, 9) + times("WritableDecode/type=Text", 3, 9) + times("Read/compress=none", 1, 9)
	svg := made(t, results, report.HeadlineFile)
	for _, want := range []string{">Decode <", ">Decode, copying as Java does <", ">Read, uncompressed (Go on all cores) <"} {
		if !strings.Contains(svg, want) {
			t.Errorf("it lacks %s", want)
		}
	}
}

func TestBadResultsAreRefused(t *testing.T) {
	for results, want := range map[string]string{
		"":                                  "no benchmark results",
		"\xff\xfeB\x00e\x00":                "must be UTF-8",
		"\nBenchmarkA-2 1 1 ns/op\n":        "results.txt:2: the name does not end in /impl=",
		"BenchmarkA/impl=go 1 0 ns/op\n":    "results.txt:1: no positive time",
		"BenchmarkA/impl=go 1 NaN ns/op\n":  "results.txt:1: no positive time",
		"BenchmarkA/impl=go 1 1 ns/op 12\n": "results.txt:1: missing units",
		"BenchmarkA/impl=go 1 1 ns/op\n":    "A was measured in only one language",
	} {
		if err := report.Make(folder(t, results)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", results, err, want)
		}
	}
}

func TestBenchstat(t *testing.T) {
	dir := folder(t, times("Encode/type=Int", 1, 4))
	table, err := report.Benchstat(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`Encode/type=Int +4.000n ± 10% +1.000n ± 10% +-75.00%`).Match(table) {
		t.Errorf("got\n%s", table)
	}
	t.Setenv("PATH", "")
	if _, err := report.Benchstat(t.Context(), dir); !errors.Is(err, report.ErrNoBenchstat) {
		t.Errorf("with no Go: got %v", err)
	}
}
