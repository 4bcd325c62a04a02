"""What an action was made from: its source, its edits, and where their files are."""
