"""The calls that write files: scores, pages, tables, exports, pictures and films."""
