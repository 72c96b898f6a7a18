package main

import (
	"encoding/hex"

	"github.com/spf13/cobra"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema"
)

type encodeCommand struct {
	values valueFlags
	json   bool
}

func init() {
	var c encodeCommand
	cmd := &cobra.Command{
		Use:   "encode --type T [--] VALUE...",
		Short: "Print the bytes of each value, in hex",
		Long: `Print the bytes of each value as one line of hex. A scalar is typed plainly (-5, true,
1.5, héllo, or 00ff for bytes); anything else is JSON. A VALUE of - reads one value a line
from standard input.`,
		Example: `  writable encode --type vlong -- 1000000000 -113
  writable encode --type '{id:vint,name:text}' '{"id":7,"name":"héllo"}'`,
		Args: takes("VALUE..."),
		RunE: c.run,
	}
	c.values.add(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "take scalars as JSON too, as decode prints them")
	cmd.SetFlagErrorFunc(hintAtDashes)
	root.AddCommand(cmd)
}

func (c *encodeCommand) run(cmd *cobra.Command, args []string) error {
	t, json, err := c.values.parse()
	if err != nil {
		return err
	}
	parse := json.ParsePlain
	if c.json {
		parse = json.Parse
	}
	value := t.New()
	var serialized []byte
	return convertEach(cmd, args, !c.json && isString(t.Kind()), func(dst, src []byte) (_ []byte, err error) {
		if err = parse(src, value); err == nil {
			serialized, err = codec.Append(serialized[:0], value)
		}
		return hex.AppendEncode(dst, serialized), err
	})
}

// isString reports whether empty text is a value of the kind.
func isString(k schema.Kind) bool {
	switch k {
	case schema.Text, schema.Bytes, schema.Blob, schema.UTF8, schema.UTF, schema.String, schema.CompressedString:
		return true
	}
	return false
}
