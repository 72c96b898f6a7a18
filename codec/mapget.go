package codec

import "slices"

// Get returns the value of a key. It looks at each entry, so for many look-ups in a
// wide map use [MapWritable.Index].
func (m *MapWritable) Get(key Writable) (value Writable, ok bool) {
	if text, ok := key.(*Text); ok {
		return getText(m.Entries, *text)
	}
	want, ok := appendIdentity(nil, key, MaxDepth)
	var scratch []byte
	for i := len(m.Entries) - 1; ok && i >= 0; i-- {
		var known bool
		if scratch, known = appendIdentity(scratch[:0], m.Entries[i].Key, MaxDepth); known && string(scratch) == string(want) {
			return m.Entries[i].Value, true
		}
	}
	return nil, false
}

func getText(entries []MapEntry, want Text) (value Writable, ok bool) {
	for i := len(entries) - 1; i >= 0; i-- {
		if text, ok := textOf(entries[i].Key); ok && string(text) == string(want) {
			return entries[i].Value, true
		}
	}
	return nil, false
}

// textOf is binaryPayload for Text alone.
func textOf(v Writable) (payload []byte, ok bool) {
	if text, ok := v.(*Text); ok {
		return *text, true
	}
	if v == nil || v.JavaClass() != textClass {
		return nil, false
	}
	return binaryPayload(v)
}

// Index returns a Get that takes constant time, for the entries that m has now. It is
// safe for concurrent use, and good until a key or value is changed or read into.
func (m *MapWritable) Index() func(key Writable) (value Writable, ok bool) {
	texts, others := make(map[string]Writable, len(m.Entries)), map[string]Writable{}
	var identity []byte
	for _, entry := range m.Entries {
		if text, ok := textOf(entry.Key); ok {
			texts[string(text)] = entry.Value
		} else if identity, ok = appendIdentity(identity[:0], entry.Key, MaxDepth); ok {
			others[string(identity)] = entry.Value
		}
	}
	return func(key Writable) (value Writable, ok bool) {
		if text, isText := textOf(key); isText {
			value, ok = texts[string(text)]
		} else if identity, known := appendIdentity(make([]byte, 0, 64), key, MaxDepth); known {
			value, ok = others[string(identity)]
		}
		return value, ok
	}
}

// Get returns the value of a key, as [MapWritable.Get] does.
func (m *SortedMapWritable) Get(key Writable) (value Writable, ok bool) {
	o, ok := orderOf(key)
	if !ok {
		return nil, false
	}
	var own, scratch []byte
	want, ok := o.bytesOf(key, &own)
	for i := len(m.Entries) - 1; ok && i >= 0; i-- {
		scratch = scratch[:0]
		if b, ordered := o.bytesOf(m.Entries[i].Key, &scratch); ordered && o.compare(b, want) == 0 {
			return m.Entries[i].Value, true
		}
	}
	return nil, false
}

// Index is as [MapWritable.Index]. For keys other than Text and BytesWritable it takes logarithmic time.
func (m *SortedMapWritable) Index() func(key Writable) (value Writable, ok bool) {
	if values, ok := byPayload(m.Entries); ok {
		return func(key Writable) (value Writable, ok bool) {
			if payload, binary := binaryPayload(key); binary {
				value, ok = values[string(payload)]
			}
			return value, ok
		}
	}
	held := &SortedMapWritable{Entries: slices.Clone(m.Entries)}
	keys, ok := sortKeys(held.Entries)
	if !ok {
		return held.Get
	}
	return func(key Writable) (value Writable, ok bool) {
		if place, ok := keys.find(key); ok {
			return held.Entries[place].Value, true
		}
		return nil, false
	}
}

// byPayload reports false unless all keys are Text or BytesWritable, which a TreeMap tells apart by their bytes alone.
func byPayload(entries []MapEntry) (values map[string]Writable, ok bool) {
	for _, entry := range entries {
		payload, ok := binaryPayload(entry.Key)
		if !ok {
			return nil, false
		}
		if values == nil {
			values = make(map[string]Writable, len(entries))
		}
		values[string(payload)] = entry.Value
	}
	return values, true
}
