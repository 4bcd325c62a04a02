"""Files and words for tests to read: damaged, untidy, odd or too large."""
