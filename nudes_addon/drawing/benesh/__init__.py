"""A Benesh score as marks: its signs, its staves and its pages."""
