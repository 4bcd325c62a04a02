"""Operators for who dances: figures, their bodies and faces, and other rigs."""
