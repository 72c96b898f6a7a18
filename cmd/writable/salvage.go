package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec/seqfile"
	"github.com/gowritable/writable/internal/records"
)

type salvageCommand struct {
	read   readFlags
	layout layoutFlags
	output outputFlags
}

func init() {
	c := new(salvageCommand)
	cmd := &cobra.Command{
		Use:   "salvage [flags] -o OUT PATH",
		Short: "Copy every whole record of a damaged file",
		Long: `Copy every whole record of a damaged file, and report the byte ranges that were skipped.
After damage it resumes at the next sync marker. A record that does not fit the layout of its
class is dropped too. The output has the classes, compression and metadata of the input.
It cannot replace the input. The exit status is 0 if it was written.
` + pathHelp,
		Example: "  writable salvage -o whole.seq damaged.seq\n  writable salvage --mapfile -o whole damaged-mapfile",
		Args:    takes("PATH"),
		RunE:    c.run,
	}
	c.output.add(cmd)
	c.layout.add(cmd)
	c.read.add(cmd)
	root.AddCommand(cmd)
}

func (c *salvageCommand) run(cmd *cobra.Command, paths []string) error {
	if err := c.output.check(); err != nil {
		return err
	}
	layouts, err := c.layout.layouts()
	if err != nil {
		return err
	}
	in, err := c.read.input(cmd, paths)
	if err != nil {
		return err
	}
	if c.output.path != stdoutName && holdsAny(c.output.path, in.Files) {
		return fmt.Errorf("not replacing %s, which is being salvaged: what is skipped would be lost for good; name another output", c.output.path)
	}
	bar := newFileBar("salvaging", in.Files...)
	defer bar.finish()
	in.Layouts, in.Progress = layouts, bar.set
	report := cmd.OutOrStdout()
	if c.output.path == stdoutName {
		report = cmd.ErrOrStderr()
	}

	var out recordFile
	defer func() {
		if out != nil {
			out.Abort()
		}
	}()
	var skipped, dropped int64
	salvage := records.Salvage{
		Create: func(header seqfile.Header) (records.Sink, error) {
			header, err := c.output.withCompression(header)
			if err == nil {
				out, err = c.output.create(cmd, header, layouts.For(header).Key, c.output.options())
			}
			return out, err
		},
		Skipped: func(file string, damage seqfile.Damage) {
			cause := damage.Err
			if located, ok := errors.AsType[*seqfile.Error](cause); ok {
				cause = located.Err
			}
			skipped += damage.End - damage.Start
			bar.clear()
			fmt.Fprintf(report, "%s: skipped bytes %d to %d: %v\n", file, damage.Start, damage.End, withFlagHint(cause))
		},
		Dropped: func(err error) {
			dropped++
			bar.clear()
			fmt.Fprintf(report, "dropped %v\n", withFlagHint(err))
		},
	}
	if err := salvage.Run(cmd.Context(), in); err != nil {
		return err
	}
	if err := commit(cmd, out); err != nil {
		return err
	}
	bar.finish()
	summary := fmt.Sprintf("copied %s, skipped %s", countOf(salvage.Records, "record"), countOf(skipped, "byte"))
	if dropped > 0 {
		summary += fmt.Sprintf(", dropped %d listed above", dropped)
	}
	_, err = fmt.Fprintln(report, summary)
	return err
}

// holdsAny reports whether path is one of files, or a folder above one.
func holdsAny(path string, files []string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(files, func(file string) bool {
		if file == records.Stdin {
			info, err := os.Stdin.Stat()
			return err == nil && info.Mode().IsRegular() && os.SameFile(info, target)
		}
		for below := ""; file != below; below, file = file, filepath.Dir(file) {
			if info, err := os.Stat(file); err == nil && os.SameFile(info, target) {
				return true
			}
		}
		return false
	})
}
