package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func init() {
	var read readFlags
	cmd := &cobra.Command{
		Use:     "count [flags] PATH...",
		Short:   "Print the total number of records",
		Long:    "Print the total number of records. A damaged file gives an error and no number.\n" + pathHelp,
		Example: "  writable count job-output",
		Args:    takes("PATH..."),
		RunE:    func(cmd *cobra.Command, paths []string) error { return countRecords(cmd, &read, paths) },
	}
	read.add(cmd)
	read.addSplit(cmd)
	root.AddCommand(cmd)
}

func countRecords(cmd *cobra.Command, read *readFlags, paths []string) error {
	in, err := read.input(cmd, paths)
	if err != nil {
		return err
	}
	bar := newFileBar("counting", in.Files...)
	defer bar.finish()
	in.Progress = bar.set
	var total int64
	for _, file := range in.Files {
		_, count, err := in.Count(cmd.Context(), file)
		if err != nil {
			return err
		}
		total += count
	}
	bar.finish()
	_, err = fmt.Fprintln(cmd.OutOrStdout(), total)
	return err
}
