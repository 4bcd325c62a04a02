"""A file just past each limit in the docs. Run as a program, it reads them all within 2 GB.

It prints a line of JSON for each: its name, the processor's seconds, and the message.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[3]
_MEMORY = 2_000_000_000
N = "figure f 2 a b\nellipsoid a 1 1 1\nellipsoid b 1 1 1\njoint j a 0 1 0 b 0 1 0\n"
WOMAN = (_ROOT / "presets/figures/woman.n").read_text("utf-8").removesuffix("stop\n")
BEN, LABAN, EWMN = "benesh 1\nframe\n", "laban 1\nbar 1\n", "ewmn 1\n"
LED = (
    "Stav 0 96 48 1 1 500 B\nStav 1 133 48 1 1 500 L\nStav 2 170 48 1 1 500 B\n"
    "Bars 1 88 96 1 90 3 L\nBars 2 88 193 1 90 3 B\n"
)


def each(count, line):
    """With `{n}` as its number, and `{next}` as the one after."""
    return "".join(line.format(n=n, next=n + 1) + "\n" for n in range(count))


def macro(body, call):
    return f"laban 1\nmacro m\n{body}\nend\nbar 1\n{call}"


def repeated(body, times):
    return f"{BEN}repeat\nframe\n{body}repeat end {times}"


# By the file's name: what the message must say, and a function that makes the text.
CASES = {
    "bytes.n": ("8,000,000 bytes", lambda: "*" * 8_000_001),
    **{
        f"lines{suffix}": ("500,000 lines", lambda start=start: start + "\n" * 500_001)
        for suffix, start in {".n": N, ".ben": BEN, ".laban": LABAN, ".lbn": LED}.items()
    },
    **{
        f"line{suffix}": ("100,000 letters", lambda start=start: start + "a " * 50_001)
        for suffix, start in {".n": N, ".ben": BEN, ".ewmn": EWMN, ".lbn": LED}.items()
    },
    "parts.n": ("5,000 ellipsoids", lambda: each(5001, "ellipsoid e{n} 1 1 1")),
    "joints.n": ("5,000 joints", lambda: N + each(5000, "repeat 0 1 attach a new{n}x b 0 0 0")),
    "frames.n": ("200,000", lambda: N + "linear 0 200001 flex a j 1"),
    "part-frames.n": (
        "100,000 for this scene",
        lambda: each(100, "ellipsoid e{n} 1 1 1") + "linear 0 100001 ground every",
    ),
    "frame-number.n": ("1,000,000", lambda: N + "linear 1000000 1000001 flex a j 1"),
    "number.n": ("1e+12", lambda: N + "linear 0 1 flex a j 1000000000001"),
    "sentence.n": ("2,000 letters", lambda: WOMAN + f'linear 0 1 say head "{"a" * 2001}"'),
    "cues.n": ("100,000 actions", lambda: WOMAN + each(100_001, "rep {n} {n} blink head")),
    "called-cues.n": (
        "100,000 actions",
        lambda: WOMAN + "sub s\n" + "rep 0 1 blink head\n" * 100 + "end\nrep 0 1001 call s",
    ),
    "prints.n": ("100,000 printed", lambda: N + "variables 1 v\n" + "rep 0 9999 print v\n" * 200),
    "calls.n": (
        "100 deep",
        lambda: N + "call 0 1 s0\n" + each(101, "subroutine s{n}\ncall 0 1 s{next}\nend"),
    ),
    "frame-work.n": ("too much work in a frame", lambda: N + "rep 0 1 touch a b a a j x\n" * 201),
    "film-work.n": ("4,000,000,000 steps", lambda: N + "rep 0 200000 flex a j 1\n" * 334),
    "frames.n.edits": ("200,000", lambda: "linear 0 200001 flex a j 1"),
    "work.n.edits": ("4,000,000,000 steps", lambda: "rep 0 200000 touch a b a a j x\n" * 3),
    "frames.ben": ("100,000 frames", lambda: BEN + "frame\nlhand level -1 2\n" * 100_000),
    "holds.ben": ("100,000 frames", lambda: BEN + "hold 99999\nhold 1"),
    "repeats.ben": ("100,000 frames", lambda: repeated("hold 99\nposition fifth\n", 1000)),
    "repeated-lines.ben": ("500,000 lines", lambda: repeated("position fifth\n" * 500, 1000)),
    "cues.ben": ("100,000 actions", lambda: repeated(f'say "{"la " * 340}"\n', 1000)),
    "times.ben": ("2 to 1000", lambda: repeated("", 1001)),
    "nesting.ben": ("20 deep", lambda: BEN + "repeat\n" * 21),
    "film.ben": ("400,000 frames of film", lambda: BEN + "hold 40000"),
    "part-frames.ben": (
        "frames of film",
        lambda: "benesh 1\n" + each(10, "dancer d{n}\nframe\nhold 9000"),
    ),
    "tempo.ben": ("1 to 1000", lambda: BEN + "tempo 1001"),
    "dancers.ben": ("200 dancers", lambda: "benesh 1\n" + each(201, "dancer d{n}\nframe")),
    "name.ben": ("200 letters", lambda: f"benesh 1\ndancer {'a' * 201}\nframe"),
    "dancers.laban": ("200 dancers", lambda: "laban 1\n" + each(201, "dancer d{n}\nbar\n1 jump")),
    "signs.laban": ("200,000 signs", lambda: LABAN + "1 jump\n" * 200_001),
    "macros.laban": (
        "200,000 signs",
        lambda: macro("1 both arms up", "1 do m times 10000 every 0.1\n" * 11),
    ),
    "forking.laban": (
        "200,000 signs",
        lambda: (
            macro("1 do m0", "1 do m\n")
            + each(14, "macro m{n}\n" + "1 do m{next}\n" * 9 + "end")
            + "macro m14\n1 jump\nend"
        ),
    ),
    "depth.laban": (
        "16 deep",
        lambda: macro("1 do m0", "1 do m\n") + each(17, "macro m{n}\n1 do m{next}\nend"),
    ),
    "values.laban": (
        "10,000 lines",
        lambda: (
            "laban 1\nmacro m a\n" + "1 front $a\n" * 100 + "end\nbar 1\n" + each(101, "1 do m {n}")
        ),
    ),
    "growing-value.laban": (
        "100 letters",
        lambda: LABAN + "1 do m0 x\n" + each(15, "macro m{n} a\n1 do m{next} $a$a$a$a$a$a\nend"),
    ),
    "repeats.laban": (
        "200,000 signs",
        lambda: LABAN + "1 left arm up\n" * 201 + "repeat bar 1 times 1000",
    ),
    "cues.laban": ("100,000 actions", lambda: LABAN + "1 blink\n" * 101 + "repeat 1 times 1000"),
    "beats.laban": ("100,000 beats", lambda: LABAN + "2 jump for 100000"),
    "repeated-beats.laban": ("100,000 beats", lambda: LABAN + "1 jump\nrepeat 2 to 27 times 1000"),
    "minutes.laban": ("167 minutes", lambda: LABAN + "1 jump for 20001"),
    "repeated-minutes.laban": (
        "167 minutes",
        lambda: LABAN + "1 both arms up\n" * 40 + "repeat 1 to 6 times 1000",
    ),
    "overlaps.laban": (
        "100 hours",
        lambda: macro("1 left arm up for 1000", "1 do m times 721 every 1"),
    ),
    "directions.laban": ("100 directions", lambda: LABAN + "1 head traces up" + " then up" * 100),
    "beats.ewmn": ("100,000 beats", lambda: EWMN + f"head |4{'|.' * 20_000}\nthen\n" * 5),
    "signs.ewmn": ("200,000 signs", lambda: EWMN + f"head {'|4+4+4' * 10_000}\nthen\n" * 7),
    "cell.ewmn": ("10 movements", lambda: EWMN + "head | 4 | 4" + " + 4" * 10),
    "glyphs.lbn": ("400,000 glyphs", lambda: LED + "D 1 128 99 4 9 9\n" * 399_996),
    "crowd.lbn": ("500 glyphs", lambda: LED + "Dirn 1 128 99 4 10 20 M\n" * 501),
    "beats.lbn": ("100,000 beats", lambda: LED + "Dirn 1 128 2500000 4 10 20 M\n"),
    "dancers.lbn": ("200 dancers", lambda: LED + each(600, "Stav 0 {next}000 48 1 1 500 B")),
    "name.lbn": ("200 letters", lambda: LED + f"Keys 0 147 20 2 50 15 L @dancer_{'a' * 201}"),
    "poses.json": ("30,000 poses", lambda: json.dumps([{"time": 1}] * 30_001)),
    "objects.json": ("200,000 objects", lambda: json.dumps([{}] * 200_001)),
    "bones.map": ("100,000 letters", lambda: json.dumps({"head": "a" * 100_000})),
    "bytes.expression": ("8,000,000 bytes", lambda: "face 1" + "\n" * 8_000_000),
    "seconds.tsv": ("36,000 seconds", lambda: "0\tA\n36001\tX\n"),
}


def main():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    sys.path.insert(0, str(_ROOT))
    from nudes_addon import api
    from nudes_addon.body.skeletons.bone_map_file import read_bone_map
    from nudes_addon.engine.face.presets import read_preset
    from nudes_addon.engine.face.speech import read_table

    readers = {".map": read_bone_map, ".expression": read_preset, ".tsv": read_table}
    with tempfile.TemporaryDirectory() as folder:
        for name, (_, make) in CASES.items():
            source = Path(folder, name.removesuffix(".edits"))
            source.write_text(N, "utf-8")
            Path(folder, name).write_text(make(), "utf-8")
            start, message = time.process_time(), ""
            try:
                readers.get(source.suffix, api.read_motion)(source)
            except api.NudesError as error:
                message = str(error).removeprefix(folder)[1:]
            print(json.dumps([name, time.process_time() - start, message]), flush=True)


if __name__ == "__main__":
    main()
