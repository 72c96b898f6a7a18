package records

import (
	"errors"
	"fmt"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/schema"
)

// A column holds the current key, or the current value, of one goroutine.
type column struct {
	role      string // "key" or "value"
	layout    *schema.Type
	kind      schema.Kind
	onUnknown func(class string)

	value  codec.Writable
	hex    codec.Writable // stands in for a value that holds an unknown class
	reader codec.Reader
	text   codec.Text // this and bytes alias what was decoded
	bytes  codec.BytesWritable
}

func newColumn(role string, layout *schema.Type, onUnknown func(string)) column {
	hex, _ := schema.ForClass(hexLayout)
	return column{role: role, layout: layout, kind: layout.Kind(), onUnknown: onUnknown, value: layout.New(), hex: hex.New()}
}

// A pair is the two columns of a record.
type pair struct{ key, value column }

func newPair(l Layouts) pair {
	return pair{newColumn("key", l.Key, l.OnUnknown), newColumn("value", l.Value, l.OnUnknown)}
}

// decode returns the value that b holds, valid until b changes or the next call. As the
// entries of a map carry no lengths, one unknown class in it leaves all of b in hex.
func (c *column) decode(b []byte) (codec.Writable, error) {
	var n int
	switch c.kind {
	case schema.Text:
		if c.text, n = codec.ConsumeText(b); n == len(b) {
			return &c.text, nil
		}
	case schema.Bytes:
		if c.bytes, n = codec.ConsumeBytes(b); n == len(b) {
			return &c.bytes, nil
		}
	default:
		c.reader.Reset(b)
		if c.value.ReadFields(&c.reader); c.reader.Err() == nil && c.reader.Offset() == int64(len(b)) {
			return c.value, nil
		}
	}
	err := codec.Unmarshal(b, c.value) // again, for its account of the failure
	if unknown, ok := errors.AsType[*codec.UnregisteredError](err); ok {
		if c.onUnknown != nil {
			c.onUnknown(unknown.Class)
		}
		return c.hex, codec.Unmarshal(b, c.hex)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s does not fit %v: %w", c.role, c.layout, err)
	}
	return c.value, nil
}

func (p *pair) decode(key, value []byte) (k, v codec.Writable, err error) {
	if k, err = p.key.decode(key); err == nil {
		v, err = p.value.decode(value)
	}
	return k, v, err
}

// check reports whether a record fits the layouts.
func (p *pair) check(key, value []byte) error {
	_, _, err := p.decode(key, value)
	return err
}

// payload returns the bytes of a Text or BytesWritable without their length.
func (c *column) payload(b []byte) ([]byte, error) {
	if c.kind != schema.Text && c.kind != schema.Bytes {
		return nil, fmt.Errorf("only Text and BytesWritable have a payload, and the %s is %v; if it is laid out like one, give --%[1]s text or --%[1]s bytes", c.role, c.layout)
	}
	if _, err := c.decode(b); err != nil {
		return nil, err
	}
	if c.kind == schema.Text {
		return c.text, nil
	}
	return c.bytes, nil
}
