package report

import (
	"slices"
	"strings"
)

// surveyTargets take the place of targets in the results of a survey.
var surveyTargets = []target{{"Every row beside Java", ``, 2, 2, true}}

// jsonGoal is the least share of the speed of cat --format text that cat to JSON and write from JSON should reach.
const jsonGoal = 0.5

func (r results) isSurvey() bool { return r.setting("rows") == "survey" }

func (r results) targets() []target {
	if r.isSurvey() {
		return surveyTargets
	}
	return targets
}

// shortOfJava lists the rows of a survey that miss its goal, the worst first.
func (r results) shortOfJava() table {
	t := table{Head: []string{"Row under its goal", "Go", "Java", "Ratio"}}
	short := r.where(func(row row) bool { return r.isSurvey() && row.ratio().center < surveyTargets[0].floor })
	for _, row := range slices.SortedStableFunc(slices.Values(short), byRatio) {
		t.add(row.name, withInterval(row.goSide.seconds), withInterval(row.javaSide.seconds), times(row.ratio().center))
	}
	return t
}

// baselines is the section of the rows that Java has no counterpart of.
func (r results) baselines() []section {
	if r.besideBaseline == nil {
		return nil
	}
	t := table{Head: []string{"Row", "Beside", "Go", "Baseline", "Share of its speed", "Go allocs", "Result"}}
	for _, row := range r.besideBaseline {
		name, baseline, _ := strings.Cut(row.name, "/beside=")
		share, result := row.ratio().center, ""
		if baseline == "text" && strings.Contains(strings.ToLower(name), "json") {
			result = verdict(share >= jsonGoal)
		}
		t.add(name, baseline, withInterval(row.goSide.seconds), withInterval(row.javaSide.seconds), times(share), row.allocs(), result)
	}
	return []section{{
		Title: "Beside a baseline",
		Text: "Java has no counterpart of these, so each is timed by turns with other Go work on the same data. " +
			"JSON in or out should reach " + times(jsonGoal) + " of the speed of cat --format text.",
		Tables: []table{t},
	}}
}
