"""What all typed scores share: lines, words, remarks, limits and the files that they name."""
