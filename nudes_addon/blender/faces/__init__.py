"""A head that can speak and show feeling, and its animation."""
