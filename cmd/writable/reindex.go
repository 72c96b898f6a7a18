package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec/mapfile"
)

type reindexCommand struct {
	layout layoutFlags
	force  bool
}

func init() {
	c := new(reindexCommand)
	cmd := &cobra.Command{
		Use:     "reindex [flags] MAPFILE",
		Short:   "Rebuild the index of a MapFile",
		Long:    "Rebuild the index of a MapFile from its data, whose keys must be in order.",
		Example: "  writable reindex --force crawldb/current/part-r-00000",
		Args:    takes("MAPFILE"),
		RunE:    c.run,
	}
	cmd.Flags().BoolVar(&c.force, "force", false, "replace an existing index")
	c.layout.add(cmd)
	root.AddCommand(cmd)
}

func (c *reindexCommand) run(_ *cobra.Command, args []string) error {
	layouts, err := c.layout.layouts()
	if err != nil {
		return err
	}
	if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a MapFile, which is a folder", args[0])
	}
	index := filepath.Join(args[0], "index")
	if _, err := os.Lstat(index); err == nil && !c.force {
		return fmt.Errorf("%s already exists; --force replaces it", index)
	}
	var options mapfile.WriterOptions
	if layouts.Key != nil {
		if options.Compare, err = keyOrder(layouts.Key); err != nil {
			return err
		}
	}
	if err = mapfile.RebuildIndex(args[0], &options); errors.Is(err, mapfile.ErrNoOrder) {
		return withFlagHint(err) // The other hints name flags that this command lacks.
	}
	return err
}
