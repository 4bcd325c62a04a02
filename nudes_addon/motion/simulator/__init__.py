"""Badler and Smoliar's movement simulator: timed instructions for each joint, danced."""
