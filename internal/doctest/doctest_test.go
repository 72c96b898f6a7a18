package doctest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gowritable/writable/internal/clitest"
	"github.com/gowritable/writable/internal/doctest"
)

func TestMain(m *testing.M) { os.Exit(clitest.Main(m)) }

func needBash(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the examples need bash on a Unix system")
	}
}

const repo = "../.."

// run runs steps with the commands that they name on the PATH.
func run(t *testing.T, steps []doctest.Step) error {
	root, err := filepath.Abs(repo)
	if err != nil {
		return err
	}
	bin := filepath.Dir(clitest.Binary(t, "writable"))
	if slices.ContainsFunc(steps, func(s doctest.Step) bool { return strings.Contains(s.Command, "writable-ref") }) {
		clitest.Binary(t, "writable-ref")
	}
	return doctest.Run(t.Context(), steps, t.TempDir(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "REPO="+root)
}

func TestPages(t *testing.T) {
	needBash(t)
	top, _ := filepath.Glob(filepath.Join(repo, "README.md"))
	docs, _ := filepath.Glob(filepath.Join(repo, "docs", "*.md"))
	for _, path := range slices.Concat(top, docs) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			_, noPython := exec.LookPath("python3")
			steps, err := doctest.Parse(string(page), map[string]bool{"java": os.Getenv("WRITABLE_JAVA") != "", "python3": noPython == nil})
			if err != nil {
				t.Fatal(err)
			}
			if len(steps) == 0 {
				t.Skip("no blocks to run")
			}
			if err := run(t, steps); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestVerdicts(t *testing.T) {
	needBash(t)
	const notRun = "<!-- not run: slow -->\n"
	block := func(language, text string) string { return "```" + language + "\n" + text + "\n```\n" }
	console := func(session string) string { return block("console", session) }
	for name, c := range map[string]struct{ page, complaint string }{
		"right output":      {console("$ echo a; echo b >&2\na\nb"), ""},
		"wrong output":      {console("$ true\n$ echo a\nb"), "line 3: $ echo a"},
		"more output":       {console("$ echo a; echo b\na"), "the page says"},
		"unwanted output":   {console("$ echo a"), "the page says"},
		"wildcards":         {console("$ printf '%s\\n' a b c 'took 3 s'\na\n...\ntook ... s"), ""},
		"wildcard in line":  {console("$ printf '%s\\n' a b\na...b"), "the page says"},
		"failure":           {console("$ false"), "exit status 1"},
		"shown failure":     {console("$ (exit 2)\n$ echo $?\n2"), ""},
		"one session":       {console("$ mkdir d; cd d; x=1") + console("$ basename $PWD$x\nd1"), ""},
		"continuation":      {console("$ echo a \\\n  b |\n  tr a c\nc b"), ""},
		"here-document":     {console("$ cat <<'EOF'\n$ a\nEOF\n$ echo b\nb"), "printed:\n$ a"},
		"saved file":        {"<!-- file: d/f -->\n```text\nit's $(a)\n```\n" + console("$ cat d/f\nit's $(a)"), ""},
		"setup":             {"<!-- setup: echo a | tee f -->\n" + console("$ cat f\na"), ""},
		"skips one block":   {"<!-- needs: java -->\n" + console("$ false") + console("$ exit"), "line 6: $ exit\nended the shell"},
		"other language":    {block("text", "false") + notRun + console("$ false"), ""},
		"script":            {block("sh", "echo a\necho b"), ""},
		"failing script":    {block("sh", "false | cat\ntrue"), "exit status 1"},
		"sound flags":       {notRun + block("sh", "x | writable conform --quirks -- y --z # --z\nscripts/lint.sh"), ""},
		"unknown flag":      {notRun + block("sh", "writable cat --colour f.seq"), "unknown flag: --colour"},
		"unknown command":   {notRun + block("sh", "writable dog"), "unknown command"},
		"missing script":    {notRun + block("sh", "scripts/none.sh"), "exit status 1"},
		"statements":        {"<!-- go: n := 300 -->\n<!-- prints: 3 -->\n" + block("go", "fmt.Println(codec.SizeVLong(int64(n)))"), ""},
		"unwanted print":    {block("go", "fmt.Println(1)"), "the page says"},
		"returned error":    {block("go", "return os.ErrClosed"), "already closed"},
		"declarations":      {block("go", "var _ codec.Text"), ""},
		"unknown name":      {block("go", "var _ codec.Txet"), "undefined: codec.Txet"},
		"failing test":      {block("go", `func TestA(t *testing.T) { t.Error("no") }`), "FAIL"},
		"prompt is missing": {console("true"), "starts with"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			steps, err := doctest.Parse(c.page, map[string]bool{"java": false})
			if err == nil {
				err = run(t, steps)
			}
			if (err == nil) != (c.complaint == "") || err != nil && !strings.Contains(err.Error(), c.complaint) {
				t.Errorf("got %v, want %q", err, c.complaint)
			}
		})
	}
}
