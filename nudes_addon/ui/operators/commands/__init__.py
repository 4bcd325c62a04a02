"""Commands: operators that add NUDES lines to the edits of the selected figure."""
