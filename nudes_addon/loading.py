"""Loads Blender's module, or says what to install. Run as a module, it checks a set-up."""

import importlib
import sys

from .problems import NudesError

IS_EXTENSION = __name__.startswith("bl_ext.")  # and not the pip package or a clone
_LIBRARIES = (
    "libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxkbcommon0 libsm6 libice6 libgl1 "
    "libegl1 libegl-mesa0 libgl1-mesa-dri"
)


def need_blender() -> None:
    try:
        importlib.import_module("bpy")
    except ModuleNotFoundError:
        running = "{}.{}".format(*sys.version_info)
        raise NudesError(
            "this needs Blender: run `pip install bpy` on Python 3.11 or 3.13 "
            f"(this is Python {running})"
        ) from None
    except ImportError as error:
        raise NudesError(
            f"Blender cannot start ({error}). "
            f"On Debian or Ubuntu: sudo apt-get install {_LIBRARIES}"
        ) from None


if __name__ == "__main__":
    try:
        need_blender()
    except NudesError as error:
        sys.exit(str(error))
