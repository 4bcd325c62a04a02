"""The materials of a figure's parts and of its face."""
