"""The pictures that are packed in the .blend."""

import hashlib

import bpy


def packed_image(digest: str) -> bpy.types.Image | None:
    """The one whose file had this digest."""
    for image in bpy.data.images:
        if image.packed_file and hashlib.sha256(packed_bytes(image)).hexdigest() == digest:
            return image
    return None


def packed_bytes(image: bpy.types.Image) -> bytes:
    assert image.packed_file is not None
    return bytes(image.packed_file.data)
