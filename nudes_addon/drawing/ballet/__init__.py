"""The words of a ballet exercise, with their counts: as `pages`, and as a `strip` that runs."""
