"""The keys of fingers, and the objects that hands hold."""
