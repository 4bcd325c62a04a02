"""Ballet steps by name: the words that call them, the files that hold them, and their dancing.

`words/` turns typed words into Calls. `data/` reads the steps in `presets/steps/`. `dancing/` works
out the foot and the time of each call, and writes its positions on a Benesh stave. No step has any
code of its own. `.ballet` files, and the `do` lines of other scores, all come this way.
"""
