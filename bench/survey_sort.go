package bench

// sortSurvey times sorting.
func sortSurvey(Size) []Row { return nil }
