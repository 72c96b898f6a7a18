package bench

// valueSurvey times values.
func valueSurvey(Size) []Row { return nil }
