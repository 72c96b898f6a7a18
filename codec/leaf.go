package codec

import "slices"

// A leaf is one of the commonest stock values that hold no others. Knowing its Go type
// spares a container the calls and checks that any other Writable needs.

// leafID returns the place of a leaf's class in mapIDNames, and 0 for any other value.
// It compiles to no branch, as the types in a map come in no order.
func leafID(v Writable) (id int) {
	if _, ok := v.(*Text); ok {
		id = textID
	}
	if _, ok := v.(*BytesWritable); ok {
		id = bytesID
	}
	if _, ok := v.(*IntWritable); ok {
		id = intID
	}
	if _, ok := v.(*LongWritable); ok {
		id = longID
	}
	if _, ok := v.(*VIntWritable); ok {
		id = vintID
	}
	if _, ok := v.(*VLongWritable); ok {
		id = vlongID
	}
	if _, ok := v.(*FloatWritable); ok {
		id = floatID
	}
	return id
}

// appendLeaf is Append with no Writer, if v is a leaf that can be written.
func appendLeaf(b []byte, v Writable) (out []byte, ok bool) {
	switch v := v.(type) {
	case *Text:
		if len(*v) <= MaxLength {
			return AppendText(b, *v), true
		}
	case *BytesWritable:
		if len(*v) <= MaxLength {
			return AppendBytes(b, *v), true
		}
	case *IntWritable:
		return AppendInt(b, int32(*v)), true
	case *LongWritable:
		return AppendLong(b, int64(*v)), true
	case *VIntWritable:
		return AppendVInt(b, int32(*v)), true
	case *VLongWritable:
		return AppendVLong(b, int64(*v)), true
	case *FloatWritable:
		return AppendFloat(b, float32(*v)), true
	}
	return b, false
}

// consumeLeaf is Consume with no Reader. It returns 0 or less unless v is a leaf and b holds one.
func consumeLeaf(b []byte, v Writable) (n int) {
	var payload []byte
	switch v := v.(type) {
	case *Text:
		if payload, n = ConsumeText(b); n > 0 {
			*v = copyInto(*v, payload)
		}
	case *BytesWritable:
		if payload, n = ConsumeBytes(b); n > 0 {
			*v = copyInto(*v, payload)
		}
	case *IntWritable:
		*(*int32)(v), n = ConsumeInt(b)
	case *LongWritable:
		*(*int64)(v), n = ConsumeLong(b)
	case *VIntWritable:
		*(*int32)(v), n = ConsumeVInt(b)
	case *VLongWritable:
		*(*int64)(v), n = ConsumeVLong(b)
	case *FloatWritable:
		*(*float32)(v), n = ConsumeFloat(b)
	}
	return n
}

// appendNewLike appends n new values of the type of like, made all at once, if that is a
// stock number or string of bytes.
func appendNewLike(values []Writable, like Writable, n int) []Writable {
	switch like.(type) {
	case *Text:
		return appendNewPayloads[Text](values, n)
	case *BytesWritable:
		return appendNewPayloads[BytesWritable](values, n)
	case *IntWritable:
		return appendEach(values, make([]IntWritable, n))
	case *LongWritable:
		return appendEach(values, make([]LongWritable, n))
	case *VIntWritable:
		return appendEach(values, make([]VIntWritable, n))
	case *VLongWritable:
		return appendEach(values, make([]VLongWritable, n))
	case *FloatWritable:
		return appendEach(values, make([]FloatWritable, n))
	case *DoubleWritable:
		return appendEach(values, make([]DoubleWritable, n))
	}
	return values
}

func appendNewPayloads[T ~[]byte, P Ptr[T]](values []Writable, n int) []Writable {
	payloads, room := make([]T, n), make([][copyBlock]byte, n)
	for i := range payloads {
		payloads[i] = room[i][:0]
	}
	return appendEach[T, P](values, payloads)
}

func appendEach[T any, P Ptr[T]](values []Writable, block []T) []Writable {
	values = slices.Grow(values, len(block))
	for i := range block {
		values = append(values, P(&block[i]))
	}
	return values
}
