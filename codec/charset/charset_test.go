package charset_test

import (
	"fmt"
	"log"
	"testing"

	"github.com/gowritable/writable/codec"
	"github.com/gowritable/writable/codec/charset"
)

func Example() {
	var text codec.Text
	if err := codec.Unmarshal([]byte{0x04, 0xd6, 0xd0, 0xce, 0xc4}, &text); err != nil {
		log.Fatal(err)
	}
	gbk, err := charset.Lookup("GBK")
	if err != nil {
		log.Fatal(err)
	}
	decoded, err := gbk.Decode(nil, text)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", decoded)
	// Output: 中文
}

func TestNothingIsReplaced(t *testing.T) {
	for _, tc := range []struct{ charset, encoded, decoded string }{
		{"gbk", "\xd6\xd0", "中"}, {"GB2312", "\xd6\xd0", "中"}, {"latin1", "\xe9\x80", "é\u0080"},
		{"cp1252", "\x80", "€"}, {"utf-8", "\ufffd", "\ufffd"},
		{"GBK", "\xd6", ""}, {"UTF-8", "\xff", ""}, {"GBK", "", "😀"}, {"GBK", "", "\xff"},
	} {
		c, err := charset.Lookup(tc.charset)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := c.Decode(nil, []byte(tc.encoded)); tc.encoded != "" && (string(got) != tc.decoded || (err != nil) != (tc.decoded == "")) {
			t.Errorf("%s decoded %x as %q: %v", tc.charset, tc.encoded, got, err)
		}
		if got, err := c.Encode(nil, []byte(tc.decoded)); tc.decoded != "" && (string(got) != tc.encoded || (err != nil) != (tc.encoded == "")) {
			t.Errorf("%s encoded %q as %x: %v", tc.charset, tc.decoded, got, err)
		}
	}
	for _, name := range []string{"", "klingon", "iso-2022-kr"} {
		if _, err := charset.Lookup(name); err == nil {
			t.Errorf("found %q", name)
		}
	}
}

func TestATextConvertsIntoItsOwnMemory(t *testing.T) {
	gbk, _ := charset.Lookup("GBK")
	text := append(make([]byte, 0, 64), "\xd6\xd0\xce\xc4\xd6\xd0"...)
	if got, err := gbk.Decode(text[:0], text); string(got) != "中文中" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}
