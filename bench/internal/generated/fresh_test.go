package generated

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/gowritable/writable/codec/schema"
	"github.com/gowritable/writable/codec/schema/gen"
)

func TestCommittedFilesAreFresh(t *testing.T) {
	text, err := os.ReadFile("bench.schema")
	if err != nil {
		t.Fatal(err)
	}
	types, err := schema.ParseFile("bench.schema", text)
	if err != nil {
		t.Fatal(err)
	}
	for dir, generate := range map[string]func() ([]gen.File, error){
		".":                               func() ([]gen.File, error) { return gen.Go("generated", types) },
		"../../../javaref/src/bench/java": func() ([]gen.File, error) { return gen.Java(types) },
	} {
		files, err := generate()
		if err != nil || len(files) == 0 {
			t.Fatalf("%d files, %v", len(files), err)
		}
		for _, file := range files {
			committed, err := os.ReadFile(filepath.Join(dir, file.Path))
			if !bytes.Equal(bytes.ReplaceAll(committed, []byte("\r\n"), []byte("\n")), file.Source) {
				t.Errorf("%s is stale (%v): run go generate ./bench/...", file.Path, err)
			}
		}
	}
}
