package seqfile

import (
	"testing"

	"github.com/gowritable/writable/codec/compress"
)

// A changed signature would only make files slow, which no other test sees.
func TestStockCodecsHaveTheirShortCuts(t *testing.T) {
	if _, ok := compress.Default.(lender); !ok {
		t.Error("zlib lends no coders")
	}
	if _, ok := compress.Snappy.(rangeDecompressor); !ok {
		t.Error("Snappy decompresses no ranges")
	}
}
