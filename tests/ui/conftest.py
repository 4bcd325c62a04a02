from helpers.blender.fixtures import add_on, empty_scene

__all__ = ["add_on", "empty_scene"]
