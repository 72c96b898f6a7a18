package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/internal/cli"
)

type compareCommand struct {
	types typeFlags
}

func init() {
	var c compareCommand
	cmd := &cobra.Command{
		Use:   "compare --type T HEX HEX",
		Short: "Compare two serialized keys as Hadoop's sort does",
		Long: `Print -1, 0 or 1 as the first key sorts before, with or after the second, by the type's
raw comparator. Each must be exactly one value of the type.`,
		Example: `  writable compare --type vlong 8f80 7f
  writable compare --type '{user:text,time:vlong desc}' '0161 01' '0161 02'`,
		Args: cobra.MatchAll(takes("HEX", "HEX"), hexArguments),
		RunE: c.run,
	}
	c.types.add(cmd)
	root.AddCommand(cmd)
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	t, err := c.types.parse()
	if err != nil {
		return err
	}
	order, err := t.Comparator()
	if err != nil {
		return cli.Usagef("%w", err)
	}
	if args[0] == "-" && args[1] == "-" {
		return cli.Usagef("only one of the keys can come from standard input")
	}
	var keys [2][]byte
	for i, which := range [...]string{"first", "second"} {
		if keys[i], err = readHex(cmd, args[i]); err == nil {
			err = codec.Unmarshal(keys[i], t.New())
		}
		if err != nil {
			return fmt.Errorf("the %s key: %w", which, err)
		}
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), cmp.Compare(order.Compare(keys[0], keys[1]), 0))
	return err
}
