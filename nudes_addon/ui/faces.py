"""The Face panel and its operators."""

CLASSES = ()
