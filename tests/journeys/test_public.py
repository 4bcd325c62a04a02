"""What programs are written against. `public.txt` lists it, and only ever grows."""

import dataclasses
import inspect
from pathlib import Path
from typing import get_args, get_type_hints

import bpy
import pytest

import nudes_addon
from nudes_addon import api
from nudes_addon.blender.faces.directing import Cued
from nudes_addon.blender.generators.playing import Generated
from nudes_addon.blender.importing import Imported
from nudes_addon.cli.arguments import parser

LISTED = set(Path(__file__).with_name("public.txt").read_text("utf-8").splitlines())
# A Motion has more, which are the product's own.
OF_A_MOTION = (
    *("parts", "frames", "seconds", "centres", "semi_axes", "orientations", "colours"),
    *("opacities", "joint_positions", "centres_of_mass", "notices"),
)


def functions():
    for name in api.__all__:
        yield f"api.{name}"
        if not inspect.isfunction(function := getattr(api, name)):
            continue
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            if each.kind == each.VAR_KEYWORD:
                (options,) = get_args(each.annotation)
                yield from (f"api.{name}(*, {key}=...)" for key in get_type_hints(options))
                continue
            default = "" if each.default is each.empty else f"={each.default!r}"
            where = "*," if each.kind == each.KEYWORD_ONLY else f"{place}:"
            yield f"api.{name}({where} {each.name}{default})"


def results():
    for kind in (api.Collision, api.Notice, Imported, Generated, Cued):
        names = getattr(kind, "_fields", None) or [each.name for each in dataclasses.fields(kind)]
        yield from (f"{kind.__name__}.{name}" for name in names)
    known = {*dir(api.Motion), *api.Motion.__annotations__}
    yield from (f"Motion.{name}" for name in OF_A_MOTION if name in known)
    yield from (f"NudesError.{name}" for name in vars(api.NudesError("")))


def properties(name, kind):
    yield name
    for each in kind.properties:
        if each.identifier != "rna_type":
            length = f"[{each.array_length}]" if getattr(each, "is_array", False) else ""
            yield f"{name}.{each.identifier} {each.type.lower()}{length}"
            for item in getattr(each, "enum_items", ()):
                yield f"{name}.{each.identifier} {item.identifier}"


def operators():
    names = [("nudes", name) for name in dir(bpy.ops.nudes)]
    for group, name in (*names, *(("import_scene", n) for n in ("nudes", "benesh", "laban"))):
        kind = getattr(getattr(bpy.ops, group), name).get_rna_type()
        yield from properties(f"bpy.ops.{group}.{name}", kind)
    for name in (each for each in dir(bpy.context.scene) if each.startswith("nudes")):
        yield from properties(f"scene.{name}", getattr(bpy.context.scene, name).bl_rna)


def commands():
    for name, command in parser()._subparsers._group_actions[0].choices.items():
        for action in command._actions:
            for word in action.option_strings or [action.metavar]:
                yield f"nudes {name} {word}"
                yield from (f"nudes {name} {word} {choice}" for choice in action.choices or ())


@pytest.fixture(scope="module")
def present():
    nudes_addon.register()
    try:
        return {*functions(), *results(), *operators(), *commands()}
    finally:
        nudes_addon.unregister()


def test_nothing_public_is_removed_or_changed(present):
    assert not LISTED - present, "\n".join(["programs rely on:", *sorted(LISTED - present)])


def test_all_that_is_public_is_listed(present):
    assert not present - LISTED, "\n".join(["add to public.txt:", *sorted(present - LISTED)])
