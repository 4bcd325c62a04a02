"""Steps as data: the model of a step, the reader of its file, and the library of them all."""
