//go:build unix && !linux

package rawsort

func preferHugePages([]byte) {}

func populate([]byte) {}
