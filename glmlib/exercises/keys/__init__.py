"""The answers, the usual mistakes and the hints: one file for each chapter and project."""
