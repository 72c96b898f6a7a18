//go:build race

package codec_test

import (
	"io"
	"sync"
	"testing"

	"github.com/gowritable/writable/codec"
)

// What lies past the end of a slice is loaded and discarded, so another goroutine may own it.
func TestSpareCapacityIsNoRace(t *testing.T) {
	for _, s := range samples() {
		key := beforeJunk(marshal(t, s.value))
		var neighbour sync.WaitGroup
		neighbour.Go(func() {
			for i, spare := 0, key[len(key):cap(key)]; i < len(spare); i++ {
				spare[i]++
			}
		})
		for range 2 { // the second time into memory that is reused
			if err := codec.Unmarshal(key, s.empty); err != nil {
				t.Error(err)
			}
		}
		codec.HashBytes(key)
		codec.NewWriter(io.Discard).Text(key)
		codec.CompareBytes(key, key)
		if c, ok := codec.Lookup(s.value.JavaClass()); ok && c.Compare != nil {
			c.Compare(key, key)
			c.Prefix(key)
		}
		neighbour.Wait()
	}
}
