"""What the manual names is what programs may rely on, so each name in it must be in the product.

`test_manual.py` runs the samples. These tests read the prose and the tables.
"""

import dataclasses
import inspect
import re
from typing import get_args, get_type_hints

import bpy
import pytest
from helpers.manual import FENCE, SHORT_SCORE
from helpers.support import ROOT

import nudes_addon
from nudes_addon import api
from nudes_addon.blender.animation.generated_layers import Generated
from nudes_addon.blender.figures.face_cues import Cued
from nudes_addon.blender.figures.scene_builder import Imported
from nudes_addon.cli.arguments import parser
from nudes_addon.sound.tempo import Tempo

FOR_DEVELOPERS = ("architecture.md", "measurements.md")
USER_PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if page.name not in FOR_DEVELOPERS]
PROSE = "\n".join(FENCE.sub("", page.read_text("utf-8")) for page in USER_PAGES)
CODE = re.findall(r"`([^`\n]+)`", PROSE)


@pytest.fixture(scope="module", autouse=True)
def add_on():
    nudes_addon.register()
    yield
    nudes_addon.unregister()


def tables():
    """Each as its headings and its rows."""
    for table in re.findall(r"(?m)(?:^\|.*\n)+", PROSE):
        headings, _, *rows = (re.split(r" ?(?<!\\)\| ?", row)[1:-1] for row in table.splitlines())
        yield headings, rows


def names_in(cell):
    """Those in brackets, or after a colon, are values."""
    return re.findall(r"`([a-z_]+)`", re.sub(r"\([^)]*\)|:[^;]*", "", cell))


def named_operators():
    """With the properties that the manual gives each."""
    named = {name: [] for name in re.findall(r"`(?:bpy\.ops\.)?nudes\.([a-z_]+)", PROSE)}
    for name, arguments in re.findall(r"`(?:bpy\.ops\.)?nudes\.([a-z_]+)\(([^`]*)\)`", PROSE):
        named[name] += re.findall(r"(?:^|, )([a-z_]+)", arguments)
    for headings, rows in tables():
        column = next((n for n, h in enumerate(headings) if re.match("operator|`bpy.ops", h)), None)
        takes = next((n for n, heading in enumerate(headings) if "takes" in heading), None)
        for row in rows if column is not None else ():
            for name in names_in(row[column]) if column < len(row) else ():
                given = names_in(row[takes].partition("; a `")[0]) if takes else []
                named[name] = named.get(name, []) + given
    return named


def properties_of(operator):
    return set(operator.get_rna_type().properties.keys())


def parameters_of(function):
    names = set()
    for each in inspect.signature(function).parameters.values():
        is_options = each.kind == each.VAR_KEYWORD
        names.update(get_type_hints(get_args(each.annotation)[0]) if is_options else [each.name])
    return names


def test_each_named_operator_has_the_properties_that_it_is_said_to():
    named = named_operators()
    assert len(named) > 40
    assert not named.keys() - set(dir(bpy.ops.nudes))
    for name, properties in named.items():
        assert not set(properties) - properties_of(getattr(bpy.ops.nudes, name)), name


@pytest.mark.parametrize("name", sorted(named_operators().keys() - {"render", "fall"}))
def test_each_named_operator_works_or_says_what_it_needs(name, script, monkeypatch, tmp_path):
    monkeypatch.setattr(bpy.utils, "user_resource", lambda *_, path: tmp_path / path)
    monkeypatch.chdir(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True)
    api.import_file(script(SHORT_SCORE, "dance.ben"), skin="STICK")
    try:
        assert getattr(bpy.ops.nudes, name)() == {"FINISHED"}
    except RuntimeError as refusal:
        assert "Traceback" not in str(refusal) and "context is incorrect" not in str(refusal)


def test_each_named_function_takes_the_arguments_that_it_is_shown_with():
    calls = re.findall(r"`(api\.)?([a-z_]+)(?:\(([^`]*)\))?`", PROSE)
    assert not {name for prefix, name, _ in calls if prefix} - set(api.__all__)
    for _, name, arguments in calls:
        if name in api.__all__ and arguments:
            keywords = set(re.findall(r"([a-z_]+)=", arguments))
            assert not keywords - parameters_of(getattr(api, name)), name


def test_all_of_the_api_is_in_the_manual():
    assert not [name for name in api.__all__ if not re.search(rf"`(api\.)?{name}\b", PROSE)]


def test_each_named_flag_is_a_command_s():
    top = parser()
    commands = top._subparsers._group_actions[0].choices.values()
    flags = {f for each in (top, *commands) for a in each._actions for f in a.option_strings}
    ours = (code for code in CODE if not code.startswith(("pip", "blender", "dask", "python")))
    named = {flag for code in ours for flag in re.findall(r"(?<!\S)--?[a-z][a-z-]*", code)}
    assert len(named) > 30
    assert not named - flags


def test_each_name_with_an_underscore_is_in_the_product():
    """That is most options, and the fields of results."""
    operators = [getattr(bpy.ops.nudes, name) for name in dir(bpy.ops.nudes)]
    operators += [bpy.ops.import_scene.nudes, bpy.ops.import_scene.laban]
    functions = filter(inspect.isfunction, (getattr(api, name) for name in api.__all__))
    known = {*api.__all__, *dir(bpy.ops.nudes), *dir(api.Motion), *api.Collision._fields}
    known.update(*map(properties_of, operators), *map(parameters_of, functions))
    for kind in (api.Motion, api.Notice, Imported, Generated, Cued, Tempo):
        known.update(getattr(kind, "_fields", None) or [f.name for f in dataclasses.fields(kind)])
    of_other_kinds = {"nudes_addon", "nudes_part", "two_hands"}  # a package, a bone's, a grip
    named = {code for code in CODE if re.fullmatch(r"[a-z]+(_[a-z]+)+", code)}
    assert len(named) > 40
    assert not named - known - of_other_kinds
