"""Ballet in words: a `.ballet` file is an exercise as a teacher types it. Begin at `read`.

Its header and its counts are read here, and its steps by the package `steps`, which writes them on
a Benesh stave. So an exercise is danced, printed and converted as that stave is.
"""
