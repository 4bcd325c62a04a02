"""Finds and reads the images that are packed in the .blend."""

import hashlib

import bpy


def packed_image(digest: str) -> bpy.types.Image | None:
    """Return the packed image whose file has this SHA-256 digest, if there is one."""
    for image in bpy.data.images:
        if image.packed_file and hashlib.sha256(packed_bytes(image)).hexdigest() == digest:
            return image
    return None


def packed_bytes(image: bpy.types.Image) -> bytes:
    """Return the contents of the file that a packed image was loaded from."""
    assert image.packed_file is not None
    return bytes(image.packed_file.data)
