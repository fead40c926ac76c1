"""Works out every total: exceptions, groups, lateness, voided questions and the term."""
