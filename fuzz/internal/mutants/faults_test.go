package main

import "testing"

// Each fault names text in package codec, which a change there can take away.
func TestEveryFaultHasItsPlace(t *testing.T) {
	const codecDir = "../../../codec"
	faults, err := parseFaults(faultList)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := writeOverlay(codecDir, t.TempDir(), faults); err != nil {
		t.Error(err)
	}
	stale := faults[0]
	stale.old = "text that is not there"
	if _, err := writeOverlay(codecDir, t.TempDir(), []fault{stale}); err == nil {
		t.Error("a fault with no place was accepted")
	}
}
