"""Operators that change the text of a Benesh or Laban score, and dance it again."""
