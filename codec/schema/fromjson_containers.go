package schema

import (
	"fmt"

	"github.com/gowritable/writable/codec"
)

var (
	unionShape      = newShape("index", "value").inOrder()
	objectShape     = newShape("declared", "value").inOrder()
	primitivesShape = newShape("type", "values").inOrder()
	enumSetShape    = newShape("enum", "constants")
	mapShape        = newShape("classes", "entries").firstOptional()
	mapClassShape   = newShape("id", "class")
)

func (j *JSON) parseElements(values []codec.Writable, class *codec.Class, spare *codec.Recycler) []codec.Writable {
	if class == nil || class.New == nil {
		j.in.failf(j.in.pos, "%w: the array has no ValueClass", codec.ErrClass)
	}
	j.in.list(func() {
		v := spare.Next(class)
		j.parseValue(v)
		values = append(values, v)
	})
	return values
}

func (j *JSON) parseRows(a *codec.TwoDArrayWritable) {
	spare, old := codec.Recycle(a), a.Values
	a.Values = a.Values[:0]
	j.in.list(func() {
		var row []codec.Writable
		if len(a.Values) < len(old) {
			row = old[len(a.Values)][:0]
		}
		a.Values = append(a.Values, j.parseElements(row, a.ValueClass, spare))
	})
}

func (j *JSON) parseUnion(g *codec.GenericWritable) {
	j.in.object(unionShape, func(member int) {
		if member == 0 {
			g.Index = int(j.in.integer(0, int64(len(g.Types))-1))
			return
		}
		g.Value = codec.Recycle(g).Next(g.Types[g.Index])
		j.parseValue(g.Value)
	})
}

func (j *JSON) parseMap(m *codec.MapWritable) {
	s, spare := &j.in, codec.Recycle(m)
	m.Classes, m.Entries = m.Classes[:0], m.Entries[:0]
	s.object(mapShape, func(member int) {
		if member == 0 {
			s.list(func() { m.Classes = append(m.Classes, j.parseMapClass()) })
			return
		}
		s.list(func() {
			var entry [2]codec.Writable
			s.object(recordShape, func(i int) { entry[i] = j.parseTagged(spare) })
			m.Entries = append(m.Entries, codec.MapEntry{Key: entry[0], Value: entry[1]})
		})
	})
}

func (j *JSON) parseMapClass() (row codec.MapClass) {
	j.in.object(mapClassShape, func(member int) {
		if member == 0 {
			row.ID = j.in.int8()
		} else {
			row.Name = j.parseName()
		}
	})
	return row
}

func (j *JSON) parseObject(o *codec.ObjectWritable) {
	j.in.object(objectShape, func(member int) {
		if member == 0 {
			o.DeclaredClass = j.parseName()
			return
		}
		switch form := codec.ObjectValueClass(o.DeclaredClass); {
		case j.in.acceptNull():
			o.Value = nil
		case form != nil:
			o.Value = codec.Recycle(o).Next(form)
			j.parseValue(o.Value)
		case j.in.peek() == '"':
			j.in.failf(j.in.pos, "%w: if it is an enum, declare it in a schema", &codec.UnregisteredError{Class: o.DeclaredClass})
		default:
			o.Value = j.parseTagged(codec.Recycle(o))
		}
	})
}

func (j *JSON) parseEnumSet(set *codec.EnumSetWritable) {
	set.Constants = set.Constants[:0]
	j.in.object(enumSetShape, func(member int) {
		if member == 0 {
			set.Enum = j.parseName()
		} else if set.Null = j.in.acceptNull(); !set.Null {
			j.in.list(func() { set.Constants = append(set.Constants, j.parseName()) })
		}
	})
}

func (j *JSON) parsePrimitives(a *codec.ArrayPrimitiveWritable) {
	s := &j.in
	var start int
	var name string
	s.object(primitivesShape, func(member int) {
		if member == 0 {
			start, name = s.here(), j.parseName()
			return
		}
		switch name {
		case "boolean":
			parsePrimitives(s, a, s.boolean)
		case "byte":
			parsePrimitives(s, a, func() byte { return byte(s.int8()) })
		case "char":
			parsePrimitives(s, a, s.uint16)
		case "short":
			parsePrimitives(s, a, s.int16)
		case "int":
			parsePrimitives(s, a, s.int32)
		case "long":
			parsePrimitives(s, a, s.int64)
		case "float":
			parsePrimitives(s, a, j.parseFloat)
		case "double":
			parsePrimitives(s, a, j.parseDouble)
		default:
			s.fail(start, fmt.Errorf("%w: %s is no primitive type", codec.ErrClass, quote(name)))
		}
	})
}

func parsePrimitives[T any](s *scanner, a *codec.ArrayPrimitiveWritable, parseOne func() T) {
	old, reused := a.Values.([]T)
	values := old[:0]
	s.list(func() { values = append(values, parseOne()) })
	if !reused || len(values) != len(old) { // storing a slice in an interface allocates
		a.Values = values
	}
}
