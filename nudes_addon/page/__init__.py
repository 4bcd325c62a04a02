"""A page to practise from: one HTML file, in which the dance plays beside its score."""
