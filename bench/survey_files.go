package bench

// fileSurvey times files.
func fileSurvey(Size) []Row { return nil }
