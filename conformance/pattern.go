package conformance

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Pattern selects cases by name. In it, * stands for any part of one element
// of a name, ** for any elements, and {a,b} for a or b. It also selects every
// name below one that it matches, so that "text" is the same as "text/**".
// Letter case is ignored.
type Pattern struct {
	glob string
}

// ParsePattern checks the syntax of a pattern.
func ParsePattern(text string) (Pattern, error) {
	glob := strings.TrimSuffix(strings.ToLower(text), "/")
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return Pattern{}, fmt.Errorf("%q is not a pattern such as vlong/decode/* or */hash", text)
	}
	return Pattern{glob}, nil
}

func (p Pattern) String() string { return p.glob }

func (p Pattern) matches(name string) bool {
	for _, prefix := range prefixes(name) {
		if doublestar.MatchUnvalidated(p.glob, prefix) {
			return true
		}
	}
	return false
}

// literal reports whether p matches only names that start with its own text.
func (p Pattern) literal() bool { return !strings.ContainsAny(p.glob, `*?[{\`) }

func (p Pattern) mayMatchType(name string) bool { return !p.literal() || typeOf(p.glob) == name }

// prefixes returns "type", "type/operation" and the whole name.
func prefixes(name string) [3]string {
	return [3]string{typeOf(name), name[:max(0, strings.LastIndexByte(name, '/'))], name}
}
