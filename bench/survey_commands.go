package bench

// commandSurvey times the commands.
func commandSurvey(Size) []Row { return nil }
