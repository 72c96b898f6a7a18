package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/internal/cli"
	"github.com/gowritable/writable/internal/records"
)

// eachFile prints what report says of each SequenceFile of paths. A path or file that
// fails gets a message, and the rest still have their turn.
func eachFile(cmd *cobra.Command, read *readFlags, paths []string, report func(in *records.Input, file string) (string, error)) error {
	var failure error
	in := &records.Input{Stdin: cmd.InOrStdin(), Options: read.options()}
	for _, path := range paths {
		files, err := records.Resolve([]string{path})
		if err != nil {
			warnf("%v", withFlagHint(err))
			failure = cli.ErrReported
		}
		in.Files = append(in.Files, files...)
	}
	bar := newFileBar("reading", in.Files...)
	defer bar.finish()
	in.Progress = bar.set
	for _, file := range in.Files {
		text, err := report(in, file)
		bar.clear()
		if interrupt := cmd.Context().Err(); interrupt != nil {
			return interrupt
		}
		if err != nil {
			warnf("%v", withFlagHint(err))
			failure = cli.ErrReported
		} else if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
			return err
		}
	}
	return failure
}
