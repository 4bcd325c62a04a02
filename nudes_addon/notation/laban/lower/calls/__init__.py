"""Dances a staff's calls of ballet steps and of named positions. Begin at `merge`.

Steps and positions are kept as Benesh signs. So each call is written on a small stave of its own
(`staves`), whose starting position is how the staff has left the dancer (`standing`). That stave is
lowered as any other is, and its events are put among the staff's own, with `joins` at both ends.
"""
