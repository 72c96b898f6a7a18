package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/internal/records"
)

type verifyCommand struct {
	read   readFlags
	layout layoutFlags
}

func init() {
	c := new(verifyCommand)
	cmd := &cobra.Command{
		Use:   "verify [flags] PATH...",
		Short: "Check every record and checksum of SequenceFiles",
		Long: `Decompress every record, decode it where its class is known, and check any .crc sidecar.
Of a MapFile it also checks the order of the keys and each entry of the index.
It goes on after a bad file, and then exits with status 1.
` + pathHelp,
		Example: "  writable verify job-output\n  writable verify --schema types.schema *.seq",
		Args:    takes("PATH..."),
		RunE:    c.run,
	}
	c.layout.add(cmd)
	c.read.add(cmd)
	root.AddCommand(cmd)
}

func (c *verifyCommand) run(cmd *cobra.Command, paths []string) error {
	layouts, err := c.layout.layouts()
	if err != nil {
		return err
	}
	return eachFile(cmd, &c.read, paths, func(in *records.Input, file string) (string, error) {
		in.Layouts = layouts
		verify, name := in.Verify, records.DisplayName(file)
		if filepath.Base(file) == "data" && !slices.Contains(paths, file) {
			verify, name = in.VerifyMapFile, filepath.Dir(file)
		}
		verdict, err := verify(cmd.Context(), file)
		line := fmt.Sprintf("%s: ok, %s", printable(name), countOf(verdict.Records, "record"))
		for _, class := range verdict.Undecoded {
			line += "; no layout to check " + printable(class) + " by"
		}
		if verdict.OrderUnknown {
			line += "; order not checked"
		}
		return line + "\n", err
	})
}

func countOf(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
