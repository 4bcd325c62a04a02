"""Speed targets, each a ratio of two measurements made side by side."""
