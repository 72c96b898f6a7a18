package doctest

import (
	"regexp"
	"strings"
)

// matches reports whether output fits a pattern. Blank space at the end of a line, and
// blank lines at the end of either, do not count.
func matches(pattern, output string) bool {
	var expression strings.Builder
	for line := range strings.Lines(trimEnds(pattern)) {
		if line == anyOutput {
			expression.WriteString(`(?:.*\n)*`)
		} else {
			expression.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), regexp.QuoteMeta(wildcard), ".*"))
		}
	}
	return regexp.MustCompile(`\A` + expression.String() + `\z`).MatchString(trimEnds(output))
}

func trimEnds(text string) (trimmed string) {
	const blank = " \t\r\n"
	for line := range strings.Lines(strings.TrimRight(text, blank)) {
		trimmed += strings.TrimRight(line, blank) + "\n"
	}
	return trimmed
}
