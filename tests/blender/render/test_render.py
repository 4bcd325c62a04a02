"""`nudes render`: styles, outputs, views and long jobs."""

import os
import subprocess
import sys
import time
import wave
from xml.etree import ElementTree

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import picture
from helpers.dancing import score
from helpers.support import EXAMPLES, REAL, ROOT, SHARED, needs_shared
from PIL import Image

from nudes_addon import api
from nudes_addon.blender.context import data_blocks
from nudes_addon.cli import main

BALL = "figure f 1 ball\nellipsoid ball 200 200 200\nrepeat 0 1 moveto f ball 500 500 500\n"
STILL, ROLLING = (
    BALL + "repeat 0 6 set v 1\nvariables 1 v",
    BALL + "linear 1 6 moveby f world 250 0 0",
)
REACHING = score("", "rhand level 2 3", "facing 8")
SMALL = {"size": (64, 64)}


def inked(pixels):
    """The columns and the rows that are not white."""
    marked = pixels.min(axis=2) < 200
    return np.flatnonzero(marked.any(axis=0)), np.flatnonzero(marked.any(axis=1))


@pytest.fixture
def rendered(script, tmp_path):
    def run(text, name="test.n", **options):
        api.render(script(text, name), tmp_path / "out.png", **options)
        return picture(tmp_path / "out.png")

    return run


@pytest.mark.parametrize("style", ["noise", "sparkle", "floyd", "floyd-colour"])
def test_a_half_tone_has_one_bit_and_keeps_the_shade(rendered, style):
    shaded, first, second = (
        rendered(STILL, style=each, frame=frame, size=(200, 200))
        for each, frame in (("colour", 1), (style, 1), (style, 2))
    )
    assert set(first.ravel()) == {0, 255} and first[:20].min() == 255
    assert (first != second).any() == (style == "sparkle")
    wanted = shaded[75:125, 75:125].mean(axis=(0, 1))
    wanted = wanted if style == "floyd-colour" else wanted @ (0.299, 0.587, 0.114)
    assert first[75:125, 75:125].mean(axis=(0, 1)) == pytest.approx(wanted, abs=7)


def test_a_line_picture_lies_on_the_shaded_one(rendered):
    options = {"name": "a.ben", "frame": 11, "size": (160, 160), "numbers": "none", "floor": False}
    shaded, lines = (inked(rendered(REACHING, style=s, **options)) for s in ("colour", "hidden"))
    for first, second in zip(shaded, lines, strict=True):
        assert second[[0, -1]] == pytest.approx(first[[0, -1]], abs=2)


def test_the_studio_is_a_dark_stage_with_a_lit_floor_and_a_shadow(rendered):
    pixels = rendered(
        BALL + "repeat 0 1 ground f", style="studio", walls=[5], skin="ellipsoid", **SMALL
    )
    floor = pixels[52:].mean(axis=2)
    assert pixels[2, 2].mean() < 50 and floor.max() > 100
    assert floor[:, 24:40].min() < 0.6 * floor.max()


def test_walls_stand_side_by_side(rendered):
    pixels = rendered(
        REACHING, "a.ben", frame=11, style="stick", walls=[5, 7, 8], size=(300, 200), numbers="none"
    )
    front, back, side = np.split(pixels, 3, axis=1)
    # Her right arm is out: to our left from the front, to our right from behind, and end on.
    feet = slice(inked(front)[1][-1] - 15, None)
    assert inked(front[feet])[0].mean() > 55 and inked(back[feet])[0].mean() < 45
    assert np.ptp(inked(side)[0]) < 0.5 * np.ptp(inked(front)[0])


@pytest.mark.parametrize("follow", [False, True])
def test_the_view_holds_the_whole_dance_or_follows_it(script, tmp_path, follow):
    path = script(BALL + "linear 1 121 moveby f world 3000 0 0")
    options = {"style": "outline", "size": (200, 100), "numbers": "none", "frames": "1,40,80,121"}
    api.render(path, tmp_path / "#.png", walls=[7], follow=follow, **options)
    first, early, late, last = (inked(picture(tmp_path / f"{n}.png"))[0] for n in (1, 40, 80, 121))
    assert first[0] > 0 and last[-1] < 199
    assert (abs(early.mean() - late.mean()) < 1) == follow


def test_numbers_and_the_stave(rendered):
    options = {"name": "a.ben", "style": "stick", "size": (300, 300), "frame": 11}
    bare, frame, bar = (rendered(REACHING, numbers=n, **options) for n in ("none", None, "bar"))
    assert bare[270:, :50].min() == 255 > frame[270:, :50].min()
    assert np.ptp(inked(bar[270:, :50])[0]) > np.ptp(inked(frame[270:, :50])[0])  # 1:1, and 11

    def cursor(frame):
        red, _, blue = rendered(REACHING, stave=True, **options | {"frame": frame})[296].T
        return np.argmax(blue - red)

    assert cursor(1) < cursor(6) < cursor(11) < cursor(21)


def test_a_sheet_and_an_exposure(rendered, script, tmp_path):
    singles = [rendered(ROLLING, frame=n, **SMALL) for n in (1, 3, 6)]
    sheet = rendered(ROLLING, frames="1,3,6", sheet=True, **SMALL)
    assert (sheet[:64] == np.hstack(singles[:2])).all() and (sheet[64:, :64] == singles[2]).all()
    both = rendered(ROLLING, frames="1,6", exposure=True, **SMALL)
    assert both[32, 52] == pytest.approx(singles[2][32, 52], abs=1)
    assert singles[0][32, 24].min() + 60 < both[32, 24].min() < 240
    api.render(script(ROLLING), tmp_path / "sheet.svg", style="outline", sheet=True, **SMALL)
    root = ElementTree.parse(tmp_path / "sheet.svg").getroot()
    assert root.get("viewBox") == "0 0 192 128" and len(root.findall("{*}g")) == 6


def test_slow_motion_a_range_and_holds_in_a_gif(script, tmp_path):
    options = {"style": "outline", "frames": "2-4", "slow": 2, "hold": 0.1, "numbers": "none"}
    api.render(script(ROLLING), tmp_path / "a.gif", size=(200, 200), **options)
    with Image.open(tmp_path / "a.gif") as gif:
        places = [
            (gif.seek(n), inked(np.array(gif.convert("RGB")))[0].mean())[1]
            for n in range(gif.n_frames)
        ]
        assert (gif.info["duration"], gif.info["loop"]) == (50, 0)
    assert places == pytest.approx(np.array([110] * 3 + [115, 120, 125] + [130] * 3) - 0.5, abs=1)


def test_a_video_has_its_music(script, tmp_path):
    with wave.open(str(tmp_path / "tone.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((9000 * np.sin(np.arange(8000) / 3)).astype("<i2").tobytes())
    arguments = ["render", str(script(ROLLING)), str(tmp_path / "a.mp4"), "-v", "--size", "64x64"]
    assert main([*arguments, "--hold", "0.5", "--music", str(tmp_path / "tone.wav")]) == 0
    assert bpy.data.movieclips.load(str(tmp_path / "a.mp4")).frame_duration == 26
    strips = bpy.context.scene.sequence_editor_create().strips
    assert strips.new_sound("heard", str(tmp_path / "a.mp4"), 1, 1).sound.samplerate > 0


@needs_shared
@pytest.mark.parametrize(
    ("name", "frame", "tile"),
    [
        ("walk", 20, 0),
        ("beauty", 250, 1),
        ("fouetteb", 10, 2),
        ("flamingo", 1, 3),
        ("rev", 100, 5),
        ("metab", 700, 6),
        ("plane", 50, 7),
    ],
)
def test_real_scripts_look_as_they_did_through_their_own_cameras(tmp_path, name, frame, tile):
    api.render(REAL / f"{name}.n", tmp_path / "a.png", frame=frame, size=(330, 330))
    row, column = divmod(tile, 4)
    wanted = picture(SHARED / "nudes/expected/frames.png")[330 * row :, 330 * column :][:330, :330]

    def hues(pixels):  # the lighting differs
        return (pixels + 30) / (pixels + 30).sum(axis=2, keepdims=True)

    alike = np.abs(hues(picture(tmp_path / "a.png")) - hues(wanted)).max(axis=2) < 0.12
    assert alike[wanted.min(axis=2) < 250].mean() > 0.85 and alike.mean() > 0.96


def test_one_bad_file_does_not_stop_the_rest(script, tmp_path, capfd):
    files = [
        str(script(text, name))
        for text, name in ((BALL, "a.n"), ("oops", "b.n"), (REACHING, "c.ben"))
    ]
    letters = ["-s", "-n", "-w", "7", "--frame", "1"]
    assert main(["render", *files, str(tmp_path / "{name}.svg"), *letters]) == 1
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["a.svg", "c.svg"]
    assert "b.n:1" in capfd.readouterr().err
    assert main(["render", *files, str(tmp_path / "one.svg"), *letters]) == 2


def test_no_input_is_overwritten(script, tmp_path):
    Image.new("RGB", (4, 4), "blue").save(tmp_path / "t1.png")
    before = (tmp_path / "t1.png").read_bytes()
    with pytest.raises(api.NudesError, match="would replace an input"):
        api.render(script(BALL + "repeat 0 1 texture ball t1.png 0 0"), tmp_path / "t#.png")
    assert (tmp_path / "t1.png").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "style", "to_make"),
    [(ROLLING, "stick", 3), (STILL, "stick", 6), (ROLLING, "outline", 6)],
)
def test_an_interrupted_job_goes_on_only_with_the_same_input_and_settings(
    script, tmp_path, text, style, to_make
):
    def interrupt(share):
        if share >= 0.5:
            raise KeyboardInterrupt

    target, shares = tmp_path / "out/a.gif", []
    with pytest.raises(KeyboardInterrupt):
        api.render(script(ROLLING), target, style="stick", progress=interrupt, **SMALL)
    assert not target.exists()
    api.render(script(text), target, style=style, progress=shares.append, **SMALL)
    assert len(shares) == to_make and list(target.parent.iterdir()) == [target]


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_several_processes_give_the_same_frames(script, tmp_path):
    for jobs in (1, 2):
        api.render(script(ROLLING), tmp_path / f"{jobs}/#.png", style="sparkle", jobs=jobs, **SMALL)
    assert (
        files_of(tmp_path / "1") == files_of(tmp_path / "2") and len(files_of(tmp_path / "1")) == 6
    )


def test_a_cluster_that_loses_a_worker_gives_the_same_frames(script, tmp_path):
    from distributed import Client

    def start(module, *arguments):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.{module}",
            "--host",
            "127.0.0.1",
            *arguments,
        ]
        return subprocess.Popen(
            [*command, "--no-dashboard"], cwd=tmp_path, stderr=subprocess.DEVNULL
        )

    path, found = (
        script(BALL + "linear 1 12 moveby f world 250 0 0"),
        str(tmp_path / "scheduler.json"),
    )
    api.render(path, tmp_path / "alone/##.png", style="sparkle", **SMALL)
    processes = [
        start(
            "dask_scheduler",
            "--port",
            "0",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            found,
        )
    ]
    try:
        worker = (
            "--scheduler-file",
            found,
            "--no-nanny",
            "--nthreads",
            "1",
            "--dashboard-address",
            "127.0.0.1:0",
        )
        processes += [start("dask_worker", *worker) for _ in range(2)]
        with Client(scheduler_file=found, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address

        def kill_one(share):
            if processes[1].poll() is None:
                time.sleep(0.3)  # it has begun its next chunk
                processes[1].kill()
                processes[1].wait()

        api.render(
            path,
            tmp_path / "shared/##.png",
            style="sparkle",
            cluster=address,
            progress=kill_one,
            **SMALL,
        )
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert files_of(tmp_path / "shared") == files_of(tmp_path / "alone")


def test_it_renders_where_egl_has_no_driver(script, tmp_path):
    command = [sys.executable, "-m", "nudes_addon", "render", script(ROLLING), tmp_path / "a.mp4"]
    environment = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    subprocess.run([*command, "--size", "32x32"], env=environment, check=True)
    assert bpy.data.movieclips.load(str(tmp_path / "a.mp4")).frame_duration == 6


def test_the_script_for_blender_runs(tmp_path):
    arguments = [EXAMPLES / "seal.n", tmp_path / "a.svg", "--style", "hidden", "--frame", "9"]
    subprocess.run([sys.executable, ROOT / "scripts/render.py", "--", *arguments], check=True)
    assert "<path" in (tmp_path / "a.svg").read_text()


def test_the_panel_renders_the_source_with_its_edits(add_on, script, tmp_path):
    rig = api.import_file(script(score("", "", ""), "a.ben")).armatures[0]
    api.command(rig, "linear 1 9 abduct ruarm rshldr 80")
    settings = bpy.context.scene.nudes_render
    settings.filepath, settings.frames, settings.size = str(tmp_path / "##.png"), "1,20", (96, 96)
    settings.floor = False
    assert bpy.ops.nudes.render() == {"FINISHED"}
    before, after = (picture(tmp_path / f"{n}.png") for n in ("01", "20"))
    assert np.ptp(inked(after)[0]) > np.ptp(inked(before)[0]) + 15
    assert (before[..., 0] - before[..., 1]).max() > 50  # the leotard is red


@pytest.fixture
def from_the_panel(add_on, tmp_path):
    def run(frame, **chosen):
        settings = bpy.context.scene.nudes_render
        given = {"filepath": str(tmp_path / "a.png"), "frames": str(frame), "size": (96, 96)}
        for name, value in (given | chosen).items():
            setattr(settings, name, value)
        before = data_blocks()
        assert bpy.ops.nudes.render() == {"FINISHED"} and data_blocks() == before
        return picture(tmp_path / "a.png")

    return run


@pytest.mark.parametrize("style", ["colour", "hidden"])
def test_the_panel_shows_a_script_as_the_command_does(from_the_panel, rendered, style):
    options = {"global_scale": 0.004, "location": (3, 1, 2)}
    api.import_file(EXAMPLES / "duet.n", **options)
    text = (EXAMPLES / "duet.n").read_text()
    theirs = rendered(text, frame=60, size=(96, 96), style=style)
    assert (np.abs(from_the_panel(60, style=style) - theirs.astype(int)) > 60).mean() < 0.005


@pytest.mark.parametrize("style", ["colour", "hidden"])
def test_the_panel_renders_generated_motion(from_the_panel, style):
    rig = api.add_figure("man", skin="ELLIPSOID").armatures[0]
    last = round(api.walk(rig, 3).frames[1])
    view = {"style": style, "walls": {"8"}, "numbers": "none", "floor": False}
    first, then = (inked(from_the_panel(frame, **view))[0] for frame in (1, last))
    assert abs(first.mean() - then.mean()) > 60 and np.ptp(first) < 25


def test_the_panel_renders_only_what_can_be_seen(from_the_panel):
    rig = api.add_figure("woman", skin="ELLIPSOID").armatures[0]
    for each in rig.children:
        each.hide_set(True)
    with pytest.raises(RuntimeError, match="nothing to be seen"):
        from_the_panel(1)
    bpy.ops.mesh.primitive_cube_add(location=(40, 0, 1))
    columns, rows = inked(from_the_panel(1, floor=False))
    assert np.ptp(columns) > 70 and 0 < rows.min() < rows.max() < 95
    with pytest.raises(RuntimeError, match="draws only NUDES figures"):
        from_the_panel(1, style="stick")


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("a.svg", [], "an SVG needs the style"),
        ("a.mp4", ["--sheet"], "must end in"),
        ("a.mp4", ["--frames", "5-2"], "not a frame, or a range"),
        ("a.mp4", ["--stave"], "need a score"),
        ("a.png", [], "put #### in the name"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(script, tmp_path, capfd, name, arguments, message):
    assert main(["render", str(script(ROLLING)), str(tmp_path / name), *arguments]) == 2
    assert message in capfd.readouterr().err and len(list(tmp_path.iterdir())) == 1
