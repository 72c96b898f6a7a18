package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// catRows prints a file as text, from the start of a process to its end.
func catRows(size Size) []Row {
	return []Row{
		catRow("Cat/file=large", blockSnappy.input(size.of(blockSnappy.records)), 1),
		catRow("Cat/file=tiny", blockSnappy.input(3), 1),
	}
}

// catRow is beside hadoop fs -text.
func catRow(name string, input Input, items int) Row {
	return Row{
		Name: name, Inputs: []Input{input},
		Java: Java{Class: javaPackage + "FsText", JVM: "processes"},
		Go: func(s Setup) (Work, error) {
			work, err := commandWork(s, "cat", "--format", "text", s.Inputs[0])
			work.Items = items
			return work, err
		},
	}
}

// commandWork runs the writable command as one item, with its output going to a file in the scratch
// folder, which is emptied for each run. As in a shell, "<" and a file at the end of args give its
// standard input. The checksum is the size of the output, and the digest its CRC-32.
func commandWork(s Setup, args ...string) (Work, error) {
	writable, err := s.Writable()
	input := os.DevNull
	if i := slices.Index(args, "<"); i >= 0 {
		args, input = args[:i], args[i+1]
	}
	path := filepath.Join(s.Scratch, "stdout")
	return Work{
		Items: 1,
		Reset: func() error { return errors.Join(os.RemoveAll(s.Scratch), os.Mkdir(s.Scratch, 0o777)) },
		Run: func() (uint64, error) {
			in, err := os.Open(input)
			if err != nil {
				return 0, err
			}
			out, err := os.Create(path)
			if err != nil {
				return 0, errors.Join(err, in.Close())
			}
			var complaint strings.Builder
			cmd := exec.Command(writable, args...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &complaint
			if err := errors.Join(cmd.Run(), in.Close(), out.Close()); err != nil {
				return 0, fmt.Errorf("%s: %w: %s", cmd, err, &complaint)
			}
			size, err := fileSize(path)
			return uint64(size), err
		},
		Digest: func() (uint64, error) {
			output, err := os.ReadFile(path)
			return crc(output), err
		},
	}, err
}
