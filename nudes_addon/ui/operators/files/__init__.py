"""Operators that read and write files: import, reload, save, export and render."""
