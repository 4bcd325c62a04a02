"""Reading a file as a Motion, with the options that apply to it."""
