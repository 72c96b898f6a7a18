package bench

import (
	"bytes"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema"
)

// jsonSurvey takes serialized values to JSON and back on one goroutine, beside printing them as text.
func jsonSurvey(size Size) (rows []Row) {
	for _, c := range append([]corpus{tinyCorpus}, corpora...) {
		c = c.at(size)
		c.records = max(c.records/5, 1)
		name := "/input=" + c.name + "/beside=text"
		rows = append(rows,
			Row{Name: "ToJSON" + name, Go: c.conversion(toJSON, false), Baseline: c.conversion(toText, false)},
			Row{Name: "FromJSON" + name, Go: c.conversion(fromJSON, true), Baseline: c.conversion(toText, false)})
	}
	return rows
}

// A converter makes a function that appends another spelling of src to dst, by way of v.
type converter func(v codec.Writable) func(dst, src []byte) ([]byte, error)

func toText(v codec.Writable) func(dst, src []byte) ([]byte, error) {
	var p codec.Printer
	return func(dst, src []byte) ([]byte, error) {
		err := codec.Unmarshal(src, v)
		return p.Append(dst, v), err
	}
}

func toJSON(v codec.Writable) func(dst, src []byte) ([]byte, error) {
	var j schema.JSON
	return func(dst, src []byte) ([]byte, error) {
		if err := codec.Unmarshal(src, v); err != nil {
			return nil, err
		}
		return j.Append(dst, v)
	}
}

func fromJSON(v codec.Writable) func(dst, src []byte) ([]byte, error) {
	var j schema.JSON
	return func(dst, src []byte) ([]byte, error) {
		if err := j.Parse(src, v); err != nil {
			return nil, err
		}
		return codec.Append(dst, v)
	}
}

// conversion times convert on the values of c, which are serialized or else in JSON.
func (c corpus) conversion(convert converter, inJSON bool) func(Setup) (Work, error) {
	return func(Setup) (Work, error) {
		layout := c.layouts().Value
		spell := toJSON(layout.New())
		var sources [][]byte
		err := c.each(func(_, value []byte) (err error) {
			src := bytes.Clone(value)
			if inJSON {
				src, err = spell(nil, src)
			}
			sources = append(sources, src)
			return err
		})
		var out []byte
		timed := convert(layout.New())
		return Work{Items: len(sources), Run: func() (size uint64, err error) {
			for _, src := range sources {
				if out, err = timed(out[:0], src); err != nil {
					return 0, err
				}
				size += uint64(len(out))
			}
			return size, nil
		}}, err
	}
}
