"""Turns expressions, speech and gaze into the weights of a face's blend shapes.

actions        the 52 blend shapes, which are called actions here
names          what other programs call shape keys and eye bones
presets        expressions and visemes, as text files of weights
pronunciation  English text to phonemes, with `number_words` for its numbers
shape_sets     Oculus' and VRM's shapes, and which set a mesh uses for what
speech         phonemes, or a lip sync table, to timed visemes
timeline       adds everything together, as weights in each frame
vocabulary     the words that a source may use of a face
"""
