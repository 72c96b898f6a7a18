// Package doctest runs the examples of Markdown pages. Its test runs those of
// README.md and docs/*.md.
//
// In a block marked console, a line that starts with "$ " is a command. It goes on after
// a closing backslash or pipe, and to the end of a here-document. The lines up to the next
// command are what it must print on standard output and standard error together, where
// "..." stands for any text in a line, and alone for any number of lines. A command must
// succeed unless the next is "echo $?".
//
// A block marked sh must succeed, whatever it prints. One marked go is either declarations,
// which must pass go test, or the body of a function that returns an error, which must return
// nil. It needs no imports. Blocks of other languages are not run.
//
// A page is one bash session in an empty folder, with $REPO naming the repository.
// Comments, which readers do not see, steer it:
//
//	<!-- setup: COMMAND -->    runs a command whose output does not matter
//	<!-- file: NAME -->        saves the next block, of any language, as a file
//	<!-- go: LINE -->          puts a line in front of the next Go block
//	<!-- prints: LINE -->      is a line that the next Go block must print; by default there is none
//	<!-- needs: java -->       runs the next block only if WRITABLE_JAVA is set; likewise python3
//	<!-- not run: REASON -->   only checks the flags and scripts that the next block names
package doctest

import (
	"fmt"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// A Step is one command of a page.
type Step struct {
	Line    int
	Command string
	Want    string // the pattern of its output
}

const (
	wildcard  = "..."
	anyOutput = wildcard + "\n"
	fence     = "```"
)

var (
	directive    = regexp.MustCompile(`^<!-- (setup|file|go|prints|needs|not run): (.+) -->$`)
	hereDocument = regexp.MustCompile(`(?:^|[^<])<<\s*['"]?(\w+)`)
	ourCommand   = regexp.MustCompile(`(?:^|[ /])(writable(?:-ref)? [a-z]+)([^#|<>]*)`)
	ourScript    = regexp.MustCompile(`scripts/[\w-]+\.sh`)
)

// notes are what the comments before a block say of it.
type notes struct {
	file, prints string
	goLines      []string
	skip         bool
}

// Parse returns the steps of a page. have says, of each thing that a block may need, whether it is at hand.
func Parse(page string, have map[string]bool) ([]Step, error) {
	lines := strings.Split(strings.ReplaceAll(page, "\r\n", "\n"), "\n")
	var steps []Step
	var next notes
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if match := directive.FindStringSubmatch(line); match != nil {
			switch argument := match[2]; match[1] {
			case "setup":
				steps = append(steps, Step{i + 1, argument, anyOutput})
			case "file":
				next.file = argument
			case "go":
				next.goLines = append(next.goLines, argument)
			case "prints":
				next.prints += argument + "\n"
			case "needs":
				atHand, known := have[argument]
				if !known {
					return nil, fmt.Errorf("line %d: unknown need %q", i+1, argument)
				}
				next.skip = next.skip || !atHand
			default:
				next.skip = true
			}
		}
		language, isBlock := strings.CutPrefix(line, fence)
		if !isBlock {
			continue
		}
		indent, _, _ := strings.Cut(lines[i], fence)
		start := i + 1
		var block []string
		for i++; i < len(lines) && strings.TrimSpace(lines[i]) != fence; i++ {
			block = append(block, strings.TrimPrefix(lines[i], indent))
		}
		if i == len(lines) {
			return nil, fmt.Errorf("line %d: the block has no end", start)
		}
		more, err := next.steps(language, block, start)
		if err != nil {
			return nil, err
		}
		steps, next = append(steps, more...), notes{}
	}
	return steps, nil
}

// steps returns those of the block whose opening fence is on the given line.
func (n notes) steps(language string, block []string, line int) ([]Step, error) {
	switch {
	case n.skip:
		return flagChecks(block, line+1), nil
	case n.file != "":
		const save = `mkdir -p "$(dirname %[1]s)" && printf '%%s\n' %[2]s > %[1]s`
		return []Step{{line, fmt.Sprintf(save, shellescape.Quote(n.file), shellescape.Quote(strings.Join(block, "\n"))), ""}}, nil
	case language == "go":
		command, isProgram := goCommand(append(n.goLines, block...), line)
		if !isProgram {
			n.prints = anyOutput
		}
		return []Step{{line, command, n.prints}}, nil
	case language == "sh":
		return []Step{{line, "(set -eo pipefail\n" + strings.Join(block, "\n") + "\n)", anyOutput}}, nil
	case language != "console":
		return nil, nil
	case len(block) == 0 || !strings.HasPrefix(block[0], "$ "):
		return nil, fmt.Errorf(`line %d: a console block starts with "$ "`, line+1)
	}
	return parseSession(block, line+1), nil
}

// flagChecks returns steps that fail if a block that is not run gives our commands a flag they
// refuse, or names a script that is not there.
func flagChecks(block []string, firstLine int) (steps []Step) {
	for i, line := range block {
		for _, match := range ourCommand.FindAllStringSubmatch(line, -1) {
			flags, _, _ := strings.Cut(match[2], " -- ")
			steps = append(steps, Step{firstLine + i, "command " + match[1] + flags + " --help", anyOutput})
		}
		for _, script := range ourScript.FindAllString(line, -1) {
			steps = append(steps, Step{firstLine + i, `test -x "$REPO"/` + script, ""})
		}
	}
	return steps
}

func parseSession(lines []string, firstLine int) (steps []Step) {
	for i := 0; i < len(lines); i++ {
		command, isCommand := strings.CutPrefix(lines[i], "$ ")
		if !isCommand {
			steps[len(steps)-1].Want += lines[i] + "\n"
			continue
		}
		line := firstLine + i
		for i+1 < len(lines) && isUnfinished(command) {
			i++
			command += "\n" + lines[i]
		}
		steps = append(steps, Step{Line: line, Command: command})
	}
	return steps
}

func isUnfinished(command string) bool {
	if match := hereDocument.FindStringSubmatch(command); match != nil {
		return !strings.HasSuffix(command, "\n"+match[1])
	}
	return strings.HasSuffix(command, `\`) || strings.HasSuffix(command, "|")
}
