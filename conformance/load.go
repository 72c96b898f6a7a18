package conformance

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	fileFormat   = 1
	vectorFolder = "vectors"
	vectorFiles  = vectorFolder + "/*.jsonl"
	findingsFile = "findings.jsonl"
)

//go:embed vectors/*.jsonl findings.jsonl
var embedded embed.FS

// Embedded returns this package's folder as it was built in: vectors/*.jsonl,
// and the requests in findings.jsonl.
func Embedded() fs.FS { return embedded }

// header is the first line of a vector file.
type header struct {
	Format int               `json:"format"`
	Hadoop string            `json:"hadoop"`
	Cases  int               `json:"cases"`
	Notes  map[string]string `json:"notes,omitempty"` // by flag
}

// Vectors returns the embedded vectors, in a fixed order. Each call parses them anew.
func Vectors() ([]Vector, error) {
	lines, _, err := embeddedLines(nil)
	if err != nil {
		return nil, err
	}
	return parseVectors(lines)
}

// A vectorLine is a vector that has not been parsed, which is most of the cost of judging it.
type vectorLine struct {
	file   string
	number int
	text   []byte
}

// name returns the vector's name, which [Vector.Line] puts first and never has to escape.
func (l vectorLine) name() string {
	name, _, _ := bytes.Cut(bytes.TrimPrefix(l.text, []byte(`{"name":"`)), []byte(`"`))
	return string(name)
}

// embeddedLines returns the embedded vectors, and the version of Hadoop that answered them.
// Given patterns, it leaves out the types of which they can select no case.
func embeddedLines(patterns []Pattern) (lines []vectorLine, hadoop string, err error) {
	names, err := fs.Glob(embedded, vectorFiles)
	if err != nil {
		return nil, "", err
	}
	for _, name := range names {
		typeName := strings.TrimSuffix(path.Base(name), ".jsonl")
		if len(patterns) > 0 && !slices.ContainsFunc(patterns, func(p Pattern) bool { return p.mayMatchType(typeName) }) && hadoop != "" {
			continue // The first file is read all the same, for the version.
		}
		data, err := embedded.ReadFile(name)
		if err != nil {
			return nil, "", err
		}
		var h header
		first, rest, _ := bytes.Cut(data, []byte("\n"))
		if err := json.Unmarshal(first, &h); err != nil {
			return nil, "", fmt.Errorf("%s:1: %w", name, err)
		}
		before := len(lines)
		lines, hadoop = appendLines(lines, name, rest, 2), h.Hadoop
		if n := len(lines) - before; h.Format != fileFormat || h.Cases != n {
			return nil, "", fmt.Errorf("%s: the header says format %d and %d cases, not format %d and %d", name, h.Format, h.Cases, fileFormat, n)
		}
	}
	return lines, hadoop, nil
}

// appendLines appends each line of data that is not blank. The first has the given number.
func appendLines(lines []vectorLine, file string, data []byte, number int) []vectorLine {
	for text := range bytes.Lines(data) {
		if len(bytes.TrimSpace(text)) > 0 {
			lines = append(lines, vectorLine{file, number, text})
		}
		number++
	}
	return lines
}

func parseVectors(lines []vectorLine) ([]Vector, error) {
	const batch = 256
	vectors := make([]Vector, len(lines))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < len(lines); first += batch {
		group.Go(func() error {
			for i, line := range lines[first:min(first+batch, len(lines))] {
				if err := json.Unmarshal(line.text, &vectors[first+i]); err != nil {
					return fmt.Errorf("%s:%d: %w", line.file, line.number, err)
				}
			}
			return nil
		})
	}
	return vectors, group.Wait()
}
