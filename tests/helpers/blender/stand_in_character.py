"""A built-in figure that counts as a character, for tests of keys that need no mesh."""

from nudes_addon import api
from nudes_addon.blender.rig.rig import Rig


def dance_on_character(path):
    (figure,) = api.add_figure("woman", skin="STICK").armatures
    Rig.of(figure).store(character=True)
    api.import_file(path, onto=figure)
    return figure
