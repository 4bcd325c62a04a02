"""After any changes, Reload gives what a fresh import of the files gives, and so does Save."""

import random
from dataclasses import dataclass, field

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import motion_of, poses, text_named, vertices
from helpers.support import FIGURES

from nudes_addon import api
from nudes_addon.blender.rig.rig import Rig
from nudes_addon.blender.skins.builder import part_colours
from nudes_addon.blender.sources.source import every_source

FPS = 24  # that of an empty scene
NAMES = ["Ann", "Fred Astaire", "Gus", "Zoë", "Ida", "Max", "Olga", "Per", "Rui", "Sam"]
SIGNS = {
    ".ben": [
        *(f"frame\n  position {name}" for name in ("arms-second", "arms-fifth", "demi-plie")),
        *(f"frame\n  position {name}" for name in ("second", "salute", "bras-bas")),
        "frame\n  head turn 30",
        "frame\n  facing 8",
    ],
    ".laban": [
        "right arm side middle",
        "left arm forward high",
        "both arms up",
        "step left side low",
    ],
}


@dataclass
class Dancer:
    name: str
    figure: str = ""
    signs: list = field(default_factory=list)


class Project:
    """A score and the files that it names, which are written again after each change."""

    def __init__(self, folder, suffix, seed):
        self.path, self.random = folder / f"piece{suffix}", random.Random(seed)
        self.names, self.tempo = iter(NAMES), 240
        self.dancers = [self.newcomer() for _ in range(2)]
        (folder / "positions").mkdir()
        self.absent = []
        self.change_own_position()
        self.change_own_figure()
        self.write()

    def newcomer(self):
        figure = self.random.choice(["", "man", "pupil.n"])
        return Dancer(next(self.names), figure, [self.sign(), self.sign()])

    def sign(self):
        return self.random.choice(SIGNS[self.path.suffix])

    def anyone(self):
        return self.random.choice(self.dancers)

    def write(self):
        is_benesh = self.path.suffix == ".ben"
        lines = ["benesh 1" if is_benesh else "laban 1", f"tempo {self.tempo}", "beats 2"]
        for dancer in self.dancers:
            lines += [f"dancer {dancer.name}", dancer.figure and f"figure {dancer.figure}"]
            if is_benesh:
                lines += ["frame\n  position first", *dancer.signs]
            else:
                lines += [f"bar {bar}\n  1 {sign}" for bar, sign in enumerate(dancer.signs, 1)]
        self.path.write_text("\n".join(lines) + "\n", "utf-8")

    def change_a_sign(self):
        self.anyone().signs[-1] = self.sign()

    def add_a_sign(self):
        self.anyone().signs.insert(0, self.sign())

    def change_the_tempo(self):
        self.tempo = self.random.choice([180, 200, 300])

    def add_a_dancer(self):
        if len(self.dancers) < 3:
            self.dancers.insert(self.random.randrange(len(self.dancers) + 1), self.newcomer())

    def remove_a_dancer(self):
        if len(self.dancers) > 1:
            self.absent.append(self.anyone())
            self.dancers.remove(self.absent[-1])

    def add_one_who_has_left(self):
        if self.absent:
            self.dancers.append(self.absent.pop())

    def reorder_the_dancers(self):
        self.dancers.reverse()

    def rename_a_dancer(self):
        self.anyone().name = next(self.names)

    def change_a_figure(self):
        dancer = self.anyone()
        dancer.figure = self.random.choice(sorted({"", "man", "pupil.n"} - {dancer.figure}))

    def change_own_figure(self):
        size, red = self.random.uniform(0.8, 1.2), self.random.randrange(256)
        lines = f"repeat 0 1 grofig woman pelvis {size} {size} {size}\n"
        lines += f"repeat 0 1 colour head {red} 0 0\nstop\n"
        text = (FIGURES / "woman.n").read_text("utf-8").removesuffix("stop\n")
        self.path.with_name("pupil.n").write_text(text + lines, "utf-8")

    def change_own_position(self, name="salute"):
        height = self.random.choice([2, 3, 4])
        text = f"benesh 1\nframe\n  rhand front 1 {height}\n"
        (self.path.parent / f"positions/{name}.ben").write_text(text)

    def hide_or_show_a_built_in_position(self):
        own = self.path.parent / "positions/arms-second.ben"
        own.unlink() if own.exists() else self.change_own_position("arms-second")


ON_DISK = [name for name in vars(Project) if name.split("_")[0] in ("change", "add", "remove")]
ON_DISK += ["reorder_the_dancers", "rename_a_dancer", "hide_or_show_a_built_in_position"]


def dancing():
    return {source.armature.name: source.armature for source in every_source()}


def give_a_command(project, monkeypatch, name=None):
    rig = dancing()[name or project.anyone().name]
    ending = Rig.of(rig).rest.figure.parts[0].partition(".")[2]
    ending = ending and f".{ending}"
    lines = f"linear 2 8 flex llarm{ending} lelbow{ending} 20\n"
    lines += f"linear 3 9 moveby {rig.name.replace(' ', '_')} world 40.5 0 0"
    api.command(rig, lines)
    api.save_source(rig, project.path)


def walk(project, monkeypatch):
    rig = dancing()[project.anyone().name]
    api.walk(rig, 0.6, frame=project.random.choice([1, 6]))
    give_a_command(project, monkeypatch, rig.name)


def reach(project, monkeypatch):
    rig = dancing()[project.anyone().name]
    api.reach(rig, "rhand", (rig.location.x - 0.3, -0.4, 1.3), frame=2, length=6)
    api.save_source(rig, project.path)


def change_the_edits_file(project, monkeypatch):
    edits = project.path.with_name(f"{project.path.name}.edits")
    earlier = edits.read_text("utf-8") if edits.exists() else ""
    if "dancer" not in earlier:
        give_a_command(project, monkeypatch)
    edits.write_text("linear 1 6 flex head throat 10\n" + edits.read_text("utf-8"), "utf-8")


def reopen(project, monkeypatch):
    blend = str(project.path.with_suffix(".blend"))
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    monkeypatch.setattr("nudes_addon.notation.sources.edited_motion._kept", [])
    bpy.ops.wm.open_mainfile(filepath=blend)


def check_against_the_files(project, history):
    fresh, rigs = api.read_motion(project.path, fps=FPS), dancing()
    assert sorted(rigs) == sorted(dancer.name for dancer in project.dancers), history
    shown = [
        each.name for each in bpy.data.objects if each.type == "ARMATURE" and each.visible_get()
    ]
    assert sorted(shown) == sorted(rigs), history
    samples = np.flatnonzero(fresh.frames % 2 == 1)
    for dancer, parts in zip(project.dancers, fresh.dancers, strict=True):
        played = motion_of(rigs[dancer.name], fresh.frames[samples])
        miss = np.abs(played.centres - fresh.centres[samples][:, parts]).max()
        assert miss < 2, f"{dancer.name} after {history}"
        colours = part_colours(Rig.of(rigs[dancer.name]))
        assert colours == pytest.approx(fresh.colours[0, parts], abs=1), history


@pytest.mark.parametrize(("suffix", "seed"), [(".ben", 1), (".ben", 2), (".ben", 3), (".laban", 4)])
def test_reload_equals_a_fresh_import_after_any_changes(tmp_path, monkeypatch, suffix, seed):
    project, history = Project(tmp_path, suffix, seed), []
    api.import_file(project.path, skin="STICK")
    changes = [*ON_DISK, give_a_command, give_a_command, walk, reach, change_the_edits_file, reopen]
    for change in project.random.sample(changes, 10):
        history.append(getattr(change, "__name__", change))
        if callable(change):
            change(project, monkeypatch)
        else:
            getattr(project, change)()
            project.write()
        api.reload(next(iter(dancing().values())))
        if change == "add_one_who_has_left":  # Their layers have waited in the .blend.
            api.save_source(next(iter(dancing().values())), project.path)
        check_against_the_files(project, history)
        if "dancer" in history[-1]:
            # A file can follow one change of cast, but cannot know of a name that came and went.
            api.save_source(next(iter(dancing().values())), project.path)
            check_against_the_files(project, history)
    shown, frames = dancing(), range(1, 40, 3)
    fresh = api.import_file(project.path, skin="STICK").armatures
    for dancer, rig in zip(project.dancers, fresh, strict=True):
        wanted = motion_of(shown[dancer.name], frames).centres
        assert np.abs(motion_of(rig, frames).centres - wanted).max() < 2, history


def trio(script, *names):
    arms = {"Ann": "arms-fifth", "Fred": "arms-second", "Gus": "hands-on-waist"}
    staves = (f"dancer {name}\nframe\nframe\n  position {arms[name]}\n" for name in names)
    return script("benesh 1\n" + "".join(staves), "trio.ben")


def test_each_rig_keeps_its_own_part_and_edits_when_the_first_dancer_leaves(script):
    ann, fred, gus = api.import_file(trio(script, "Ann", "Fred", "Gus"), skin="STICK").armatures
    api.command(ann, "linear 1 9 flex head throat 30\nlinear 1 9 flex head.2 throat.2 -20")
    before = [poses(rig, [13]) for rig in (fred, gus)]
    trio(script, "Fred", "Gus")
    notices = api.reload(gus)
    # In a row of two, each stands half a place, which is 600 mm, further over than in one of three.
    for rig, was in zip((fred, gus), before, strict=True):
        assert poses(rig, [13]) - was == pytest.approx(0 * was + [[600], [0], [0]], abs=1)
    remark = "* linear 1 9 flex head throat 30   * waits for Ann 1\n"
    assert text_named(".edits").as_string().startswith(f"{remark}linear")
    assert any("'Ann' has left" in each.message and each.line == 1 for each in notices)
    assert not ann.visible_get() and all(skin.hide_render for skin in ann.children)


@pytest.mark.parametrize("suffix", [".ben", ".laban"])
def test_a_dancer_who_comes_back_has_the_same_figure(tmp_path, monkeypatch, suffix):
    project = Project(tmp_path, suffix, seed=1)
    api.import_file(project.path, skin="STICK")
    dancing()["Ann"].children[0].vertex_groups.new(name="mine")
    ann = project.dancers.pop(0)
    project.write()
    api.reload(dancing()["Fred Astaire"])
    reopen(project, monkeypatch)
    ann.signs.append(project.sign())
    project.dancers.append(ann)
    project.write()
    api.reload(dancing()["Fred Astaire"])
    check_against_the_files(project, "Ann's return")
    (skin,) = dancing()["Ann"].children
    assert "mine" in skin.vertex_groups and not skin.hide_render and len(bpy.data.armatures) == 2
    give_a_command(project, monkeypatch)
    check_against_the_files(project, "a command after Ann's return")


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_dancer_who_comes_back_has_their_commands_again(script, is_saved):
    path = trio(script, "Ann", "Fred")
    ann, fred = api.import_file(path, skin="STICK").armatures
    before = [poses(rig, [13]) for rig in (ann, fred)]
    api.command(ann, "linear 1 9 moveby Ann world 0 100 0\nlinear 1 9 flex head throat 0")
    api.command(fred, "linear 1 9 moveby Fred world 0 50 0")
    trio(script, "Fred")
    api.reload(fred)
    if is_saved:  # The file now knows Fred as the first dancer.
        api.save_source(fred, path)
    trio(script, "Ann", "Fred")
    api.reload(fred)
    assert "*" not in text_named(".edits").as_string()
    casts = [(ann, fred), api.import_file(path, skin="STICK").armatures][: 1 + is_saved]
    for cast in casts:
        for rig, was, rise in zip(cast, before, (100, 50), strict=True):
            assert poses(rig, [13]) - was == pytest.approx(0 * was + [[0], [0], [rise]], abs=1)


def test_a_dancer_whose_return_would_replace_hand_keys_stays_away_until_that_is_agreed(script):
    ann, fred = api.import_file(trio(script, "Ann", "Fred"), skin="STICK").armatures
    ann.pose.bones["head"].keyframe_insert("scale", frame=5)
    trio(script, "Fred")
    api.reload(fred)
    trio(script, "Ann", "Fred")
    with pytest.raises(api.HandEditedError, match="head"):
        api.reload(fred)
    assert not ann.visible_get() and list(dancing()) == ["Fred"]
    api.reload(fred, overwrite=True)
    assert ann.visible_get() and dancing() == {"Ann": ann, "Fred": fred}


def test_a_marker_keeps_the_camera_that_is_bound_to_it(script):
    text = "benesh 1\ntempo {}\nframe\nframe\n  comment {}\n"
    imported = api.import_file(script(text.format(120, "Cut"), "a.ben"), skin="STICK")
    markers = bpy.context.scene.timeline_markers
    markers["Cut"].camera = imported.camera
    for comment in ("Cut", "Other"):
        script(text.format(60, comment), "a.ben")
        api.reload(imported.armatures[0])
        assert (markers["Cut"].frame, markers["Cut"].camera) == (1 + FPS, imported.camera)


def test_a_figure_that_comes_back_to_a_script_is_the_same_one(script):
    sun = "figure sun 1 ball\nellipsoid ball 50 50 50\n"
    moon = "figure moon 1 rock\nellipsoid rock 9 9 9\nlinear 1 5 moveby moon world 0 {} 0\n"
    api.import_file(script(sun + moon.format(100)))
    rig = bpy.data.objects["moon"]
    for text in (sun, sun + moon.format(300)):
        script(text)
        api.reload(bpy.data.objects["sun"])
    # The film has four frames, and the first already shows a quarter of the move.
    heights = motion_of(rig, [1, 4]).centres[:, 0, 1]
    assert heights[1] - heights[0] == pytest.approx(300 * 3 / 4, abs=1)
    assert rig.visible_get() and len(bpy.data.armatures) == 2


def test_a_solo_takes_another_figure_and_keeps_its_commands_and_proportions(script):
    path = script("benesh 1\nfigure woman\nframe\nframe\n  position second\n", "solo.ben")
    rig = api.import_file(path, skin="STICK").armatures[0]
    api.set_proportions(rig, height=0.5)
    api.command(rig, "linear 1 9 moveby woman world 0 100 0")
    path.write_text(path.read_text().replace("woman", "man"))
    api.reload(rig)
    played = motion_of(rig, [1, 9]).ellipsoids()
    assert rig.name == "man"
    assert Rig.of(rig).rest.stature() == pytest.approx(1800 / 2, abs=10)
    assert played.lowest().min(axis=1) == pytest.approx([0, 100], abs=3)


def test_a_script_that_renames_a_figure_or_weighs_it_anew_is_followed(script):
    text = "figure {} 1 ball\nellipsoid ball 50 50 50\nmass ball {}\n"
    rig = api.import_file(script(text.format("sun", 2))).armatures[0]
    script(text.format("moon", 5))
    api.reload(rig)
    api.command(rig, "linear 1 5 moveby moon world 0 100 0")
    assert rig.name == "moon" and Rig.of(rig).rest.figure.masses() == pytest.approx([5])


def test_the_keys_of_another_release_are_all_made_again(script, monkeypatch):
    from nudes_addon.blender.animation.key_updates import note_written

    rig = api.import_file(trio(script, "Ann"), skin="STICK").armatures[0]
    wanted, action = poses(rig, [1, 13]), rig.animation_data.action
    rig.pose.bones["head"].rotation_quaternion = (1, 0.3, 0, 0)
    rig.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=13)
    note_written(Rig.of(rig), action, range(len(Rig.of(rig).rest.figure.parts)))
    monkeypatch.setattr("nudes_addon.blender.reload.update.version", lambda: "99.0")
    api.reload(rig)
    assert poses(rig, [1, 13]) == pytest.approx(wanted, abs=1)


def test_a_floor_track_follows_the_dance_until_the_user_reshapes_it(script):
    def reloaded_length(steps):
        script("benesh 1\nframe\n" + "frame\n  step right\nframe\n  step left\n" * steps, "a.ben")
        api.reload(rig)
        return np.ptp([point.co.y for point in track.data.splines[0].points])

    path = script("benesh 1\nframe\nframe\n  step right\n", "a.ben")
    rig = api.import_file(path, skin="STICK", floor_track=True).armatures[0]
    (track,) = (each for each in bpy.data.objects if each.type == "CURVE")
    # A natural step is 0.62 of a leg of about 0.87 m.
    assert reloaded_length(3) - reloaded_length(1) == pytest.approx(4 * 0.62 * 0.87, abs=0.3)
    track.data.splines[0].points[0].co.x += 1
    assert reloaded_length(2) == reloaded_length(3) and len(bpy.data.curves) == 1


def test_the_scenery_of_a_figure_comes_and_goes_with_it(script):
    def barres():
        shown = (each for each in bpy.data.objects if each.visible_get() and each.type == "MESH")
        found = [vertices(each) for each in shown if each.parent.name.startswith("barre")]
        return [round(float(points[:, 0].mean()), -1) for points in found]

    def put_barre_at(x):
        barre = (
            f"figure barre 1 rail\nellipsoid rail 20 20 900\nrepeat 0 1 moveto barre rail {x} 0 0\n"
        )
        script((FIGURES / "woman.n").read_text().replace("stop\n", barre), "studio.n")

    text = "benesh 1\nfigure {}\nframe\n"
    put_barre_at(500)
    rig = api.import_file(script(text.format("studio.n"), "a.ben")).armatures[0]
    assert barres() == [500]
    put_barre_at(700)
    api.reload(rig)
    assert barres() == [700]
    script(text.format("man"), "a.ben")
    api.reload(rig)
    assert barres() == []
