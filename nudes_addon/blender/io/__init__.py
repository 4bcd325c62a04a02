"""Other files: `.blend`, glTF, FBX, BVH and music, coming in and going out."""
