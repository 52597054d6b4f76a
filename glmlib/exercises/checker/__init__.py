"""The kinds of answer, how each is judged, and the record of a learner's attempts."""
