package bench

// suiteSurvey times the conformance suite.
func suiteSurvey(Size) []Row { return nil }
