"""A head with a face: its surface, and how each minimal action moves it."""
