"""A Laban score as marks: its signs, its staffs and its pages."""
