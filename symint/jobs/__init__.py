"""Work on a file of problems: spreadsheets, batches and marking."""
