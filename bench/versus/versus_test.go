package versus_test

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gowritable/writable/bench"
	"github.com/gowritable/writable/bench/report"
	"github.com/gowritable/writable/bench/versus"
	"github.com/gowritable/writable/javaref/javatest"
)

func run(t *testing.T, rows []bench.Row, count int) *versus.Results {
	t.Helper()
	java := javatest.Options(t)
	results, err := versus.Run(t.Context(), rows, versus.Options{
		Java: java, JDKs: []string{cmp.Or(java.JDK, "17")}, Count: count, SampleTime: time.Millisecond,
	})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func row(t *testing.T, name string) bench.Row {
	t.Helper()
	rows := bench.Rows(bench.Tiny)
	i := slices.IndexFunc(rows, func(r bench.Row) bool { return r.Name == name })
	if i < 0 {
		t.Fatalf("no row %s", name)
	}
	return rows[i]
}

// changed returns a row whose Go side has been tampered with.
func changed(r bench.Row, change func(*bench.Work)) bench.Row {
	prepare := r.Go
	r.Go = func(s bench.Setup) (bench.Work, error) {
		work, err := prepare(s)
		change(&work)
		return work, err
	}
	return r
}

func TestGoAndJavaAgreeInEveryRow(t *testing.T) {
	if err := run(t, append(bench.Rows(bench.Tiny), bench.Survey(bench.Tiny)...), 0).Err(); err != nil {
		t.Error(err)
	}
}

func TestFaultsFailTheirRowsAndNoOthers(t *testing.T) {
	one := func() (uint64, error) { return 1, nil }
	unknownClass := row(t, "Hash/type=Int")
	unknownClass.Java.Class = "no.Such"
	cases := []struct {
		row  bench.Row
		want string
	}{
		{changed(row(t, "Decode/type=Long"), func(w *bench.Work) { w.Run = one }), "results differ"},
		{changed(row(t, "Encode/type=Long"), func(w *bench.Work) { w.Digest = one }), "results differ"},
		{changed(row(t, "Hash/type=Long"), func(w *bench.Work) {
			calls := uint64(0)
			w.Run = func() (uint64, error) { calls++; return calls, nil }
		}), "checksum changed"},
		{changed(row(t, "Sort/type=Long"), func(w *bench.Work) { w.Reset = func() error { return errors.New("no reset") } }), "no reset"},
		{unknownClass, "ClassNotFoundException: no.Such"},
		{row(t, "WritableEncode/type=Long"), ""},
	}
	var rows []bench.Row
	for _, c := range cases {
		rows = append(rows, c.row)
	}
	results := run(t, rows, 2)
	for i, c := range cases {
		if err := results.Rows[i].Err; (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got error %v, want %q", c.row.Name, err, c.want)
		}
	}

	var text bytes.Buffer
	if err := results.Write(&text, "tiny"); err != nil {
		t.Fatal(err)
	}
	got := regexp.MustCompile(`(?m)^Benchmark\S+`).FindAllString(text.String(), -1)
	want := slices.Repeat([]string{"BenchmarkWritableEncode/type=Long/impl=go", "BenchmarkWritableEncode/type=Long/impl=java"}, 2)
	if !slices.Equal(got, want) || !strings.Contains(text.String(), "\nfailed: Decode/type=Long ") {
		t.Errorf("want only the sound row's samples, and the others named as failed; got\n%s", &text)
	}
	dir := t.TempDir()
	if err := errors.Join(os.WriteFile(filepath.Join(dir, report.ResultsFile), text.Bytes(), 0o666), report.Make(dir)); err != nil {
		t.Error(err)
	}
}
