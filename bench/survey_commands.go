package bench

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/seqfile"
	"github.com/gowritable/writable/internal/records"
)

// commandSurvey times the commands, each from the start of its process to its end, and the JSON beneath them.
func commandSurvey(size Size) []Row {
	return slices.Concat(corpusCommands(size), fileCommands(size), valueCommands(size), tinyCommands(), jsonSurvey(size))
}

// A commandLine is the arguments of writable. An [Input] among them stands for its path, and a
// []string for its words.
type commandLine []any

// scratchOutput in a commandLine stands for a new name in the scratch folder.
type scratchOutput struct{}

// scratchCopy in a commandLine stands for a fresh copy of an input, which the command may change.
type scratchCopy struct{ Input }

func (c commandLine) inputs() (inputs []Input) {
	for _, arg := range c {
		switch arg := arg.(type) {
		case Input:
			inputs = append(inputs, arg)
		case scratchCopy:
			inputs = append(inputs, arg.Input)
		}
	}
	return inputs
}

// work runs c, whose inputs start at the row's input first.
func (c commandLine) work(first, items int) func(Setup) (Work, error) {
	return func(s Setup) (Work, error) {
		var args []string
		var original string
		paths, output := s.Inputs[first:], filepath.Join(s.Scratch, "output")
		for _, arg := range c {
			switch arg := arg.(type) {
			case string:
				args = append(args, strings.Fields(arg)...)
			case []string:
				args = append(args, arg...)
			case Input:
				args, paths = append(args, paths[0]), paths[1:]
			case scratchCopy:
				args, original, paths = append(args, output), paths[0], paths[1:]
			case scratchOutput:
				args = append(args, output)
			}
		}
		work, err := commandWork(s, args...)
		if empty := work.Reset; original != "" {
			work.Reset = func() error { return errors.Join(empty(), copyInput(output, original)) }
		}
		work.Items = items
		return work, err
	}
}

func copyInput(to, from string) error {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	content, err := os.ReadFile(from)
	return errors.Join(err, os.WriteFile(to, content, 0o666))
}

// A yardstick is the command that others are timed beside, with the items that all of them work on.
type yardstick struct {
	input, name string
	items       int
	line        commandLine
}

func (y yardstick) row(operation string, args ...any) Row {
	line := commandLine(args)
	return Row{
		Name:   fmt.Sprintf("%s/input=%s/beside=%s", operation, y.input, y.name),
		Inputs: append(y.line.inputs(), line.inputs()...),
		Go:     line.work(len(y.line.inputs()), y.items), Baseline: y.line.work(0, y.items),
	}
}

func (c corpus) besideText(file Input) yardstick {
	return yardstick{c.name, "text", c.records, commandLine{"cat --format text", c.typeFlags(), file}}
}

func (c corpus) besideScan(file Input) yardstick {
	return yardstick{c.name, "scan", c.records, commandLine{"count", file}}
}

// corpusCommands has each shape of record printed as text, and taken to and from JSON. Like cat,
// write goes to standard output here, so that neither waits for the disk.
func corpusCommands(size Size) (rows []Row) {
	for _, c := range corpora {
		c = c.at(size)
		file := c.file(format{})
		if c.noJava {
			rows = append(rows, c.besideScan(file).row("CatText", "cat --format text", c.typeFlags(), file))
		} else {
			rows = append(rows, catRow("CatText/input="+c.name, file, c.records))
		}
		text := c.besideText(file)
		rows = append(rows,
			text.row("CatJSON", "cat", c.typeFlags(), file),
			text.row("WriteJSON", "write -o -", c.typeFlags(), c.printed(records.JSON)))
	}
	return rows
}

// fileCommands has the other commands and flags that work on files.
func fileCommands(size Size) []Row {
	c, gbk, many := proseCorpus.at(size), gbkCorpus.at(size), proseCorpus
	many.name, many.records = "parts", size.of(60_000)
	plain, snappy, folder, parts := c.file(format{}), c.file(blockSnappy), c.mapFile(), many.parts(20)
	json, types, out := c.printed(records.JSON), c.typeFlags(), scratchOutput{}
	text, snappyText, scan, partsScan := c.besideText(plain), c.besideText(snappy), c.besideScan(snappy), many.besideScan(parts)
	keys := c.spelled(".keys", func(dst, key, _ []byte) []byte {
		typed, _ := codec.ConsumeText(key)
		return append(append(dst, typed...), '\n')
	})
	gbkFile, maps, binary, foreign := gbk.file(format{}), mapsCorpus.at(size), bytesCorpus.at(size), nonASCIICorpus.at(size)
	return []Row{
		snappyText.row("CatJSON/codec=snappy", "cat", snappy),
		snappyText.row("WriteJSON/codec=snappy", "write --codec snappy -o -", types, json),
		text.row("CatRaw", "cat --format raw", plain),
		text.row("CatLines", "cat --format lines", plain),
		text.row("CatSplit", "cat --format text --split 0:1000000000", plain),
		text.row("CatLimit", "cat --format text --limit 1000000000", plain),
		gbk.besideText(gbkFile).row("CatCharset/format=text", "cat --charset GBK --format text", gbkFile),
		gbk.besideText(gbkFile).row("CatCharset/format=json", "cat --charset GBK", gbkFile),

		text.row("WriteText", "write --format text -o -", types, c.printed(records.Text)),
		binary.besideText(binary.file(format{})).row("WriteText", "write --format text -o -", binary.typeFlags(), binary.printed(records.Text)),
		foreign.besideText(foreign.file(format{})).row("WriteJSON/style=python", "write -o -", types, foreign.spelled(".python", appendPythonLine)),
		text.row("WriteTSV", "write --format tsv -o -", types, c.printed(records.Text)),
		text.row("WriteRaw", "write --format raw -o -", types, c.printed(records.Raw)),
		text.row("WriteToDisk", "write -o", out, types, json),
		text.row("WriteMapFile", "write --mapfile -o", out, types, json),
		text.row("WriteAppend", "write --append -o", scratchCopy{plain}, json),

		scan.row("Verify", "verify", snappy),
		maps.besideScan(maps.file(format{})).row("Verify", "verify", maps.file(format{})),
		scan.row("Salvage", "salvage -o -", snappy),
		c.besideScan(folder).row("VerifyMapFile", "verify", folder),
		c.besideScan(folder).row("Reindex", "reindex --force", scratchCopy{folder}),
		text.row("Get", "get --format text", folder, "- <", keys),

		catRow("CatText/input=parts", parts, many.records),
		many.besideText(parts).row("CatJSON", "cat", parts),
		many.besideText(parts).row("Count", "count", parts),
		partsScan.row("Info", "info", parts),
		partsScan.row("Verify", "verify", parts),
		partsScan.row("Salvage", "salvage -o -", parts),
	}
}

// appendPythonLine spells Text records as json.dumps does, with spaces and in ASCII. They have no
// control characters, and none past U+FFFF, so Go quotes them alike.
func appendPythonLine(dst, key, value []byte) []byte {
	k, _ := codec.ConsumeText(key)
	v, _ := codec.ConsumeText(value)
	return fmt.Appendf(dst, "{\"key\": %+q, \"value\": %+q}\n", k, v)
}

// valueCommands has the commands that work on single values, with many on standard input.
func valueCommands(size Size) []Row {
	c, arrays := longsCorpus.at(size), arraysCorpus.at(size)
	numbers := c.spelled(".numbers", func(dst, _, value []byte) []byte {
		n, _ := codec.ConsumeLong(value)
		return append(strconv.AppendInt(dst, n, 10), '\n')
	})
	inHex := func(dst, _, value []byte) []byte { return append(hex.AppendEncode(dst, value), '\n') }
	text := c.besideText(c.file(format{}))

	// To explain, the arrays are one value: their bytes behind a count.
	arrays.records = max(arrays.records/50, 2)
	count := fmt.Appendf(nil, "%08x", arrays.records)
	oneValue := arrays.input(".hex", func(path string) error {
		lead := count
		return arrays.save(path, func(dst, key, value []byte) ([]byte, error) {
			dst, lead = append(dst, lead...), nil
			return inHex(dst, key, value), nil
		})
	})
	return []Row{
		text.row("EncodeLines", "encode --type long - <", numbers),
		text.row("DecodeLines", "decode --type long - <", c.spelled(".hex", inHex)),
		text.row("Sizes", "sizes - <", numbers),
		arrays.besideText(arrays.file(format{})).row("Explain", "explain --type array<array<int>> - <", oneValue),
	}
}

// tinyCommands has every command on next to no input, beside a process that only prints its version.
func tinyCommands() []Row {
	c, out := tinyCorpus, scratchOutput{}
	start := yardstick{c.name, "version", 1, commandLine{"--version"}}
	file, folder, json, types := c.file(blockSnappy), c.mapFile(), c.printed(records.JSON), c.typeFlags()
	layouts := Input{"point.schema", func(path string) error {
		return os.WriteFile(path, []byte("com.example.Point = {x:int,y:int,name:text}\n"), 0o666)
	}}
	rows := []Row{
		start.row("CatCharset", "cat --charset GBK", file),
		start.row("Info", "info", file),
		start.row("Count", "count", file),
		start.row("Verify", "verify", folder),
		start.row("WriteToDisk", "write -o", out, types, json),
		start.row("WriteMapFile", "write --mapfile -o", out, types, json),
		start.row("WriteAppend", "write --append -o", scratchCopy{file}, json),
		start.row("Get", "get", folder, recordKey(1)),
		start.row("Reindex", "reindex --force", scratchCopy{folder}),
		start.row("Salvage", "salvage -o", out, file),
		start.row("EncodeLines", "encode --type vlong 1000000000"),
		start.row("DecodeLines", "decode --type vlong 8c3b9aca00"),
		start.row("CompareHex", "compare --type text 0161 0162"),
		start.row("Explain", "explain --type map 00000000018c01618500000001"),
		start.row("Sizes", "sizes 1000000000"),
		start.row("Gen/lang=go", "gen --lang go --package point --schema", layouts, "-o", out),
		start.row("Gen/lang=java", "gen --lang java --schema", layouts, "-o", out),
	}
	for _, f := range formats {
		if f.compression == seqfile.Block {
			rows = append(rows,
				start.row("CatJSON/codec="+f.codecName, "cat", c.file(f)),
				start.row("WriteJSON/codec="+f.codecName, "write -o - --codec", f.codecName, types, json))
		}
	}
	return rows
}
