"""Seeded scores: wild ones of any signs in any order, and ones that a person could dance."""

import random

WAYS = "forward right-forward right right-back back left-back left left-forward".split()  # noqa: SIM905
LIMBS = "arm arm upper-arm forearm hand palm leg leg thigh shin foot".split()  # noqa: SIM905
TRUNK = ["head", "face", "chest", "torso", "pelvis"]


def random_sign(chance, partner):
    pick = chance.choice
    side, sense = pick(["left", "right", "both"]), pick(["left", "right"])
    way = f"{pick(WAYS)} {pick(['low', 'middle', 'high'])}"
    anywhere = pick([way, way, "place middle", "up", "down"])
    part = pick([f"{side} {pick(LIMBS)}", f"{side} {pick(LIMBS)}", pick(TRUNK)])
    target = pick(
        ["head", "chest", "waist", "left hand", "left shoulder", "left knee", "left foot"]
    )
    step = f"step {side} {anywhere} {pick(['', '', 'long', 'on toe', 'on heel', 'pin back'])}"
    return pick(
        [
            *[step] * 5,
            *[f"{part} {way}"] * 3,
            f"{side} {pick(['arm', 'leg', 'shoulder', 'hip'])} {anywhere}",
            f"{side} leg {anywhere} on {pick(['toe', 'heel', 'sole'])}",
            f"step {pick([f'{side} knee', f'{side} hand', 'hips'])} {anywhere}",
            f"turn {sense} {pick([45, 90, 360])} {pick(['', 'on left'])}",
            pick(["jump", "jump", f"curve {sense} 90", "path back", "somersault back"]),
            f"{part} {pick(['twists', 'rotates'])} {sense} 60",
            f"{part} {pick(['moves', 'faces', 'traces up then', 'draws up then'])} {way}",
            f"{part} {pick(['circles left 200 about', 'swings 100 toward'])} {way}",
            f"{part} {pick(['bent 3', 'stretched', 'normal', 'parallel'])}",
            f"weight {anywhere}",
            f"right {pick(['hand', 'hand', 'foot', 'knee', 'forearm'])} "
            f"{pick(['touches', 'grasps', 'nears', 'bears', 'addresses'])} {target} {partner}",
            f"effort {pick(['light', 'strong sudden', 'free indirect', 'bound direct'])}",
        ]
    ), pick(
        [f"{part} {pick(['fixed', 'held'])}", f"hold {side}", "front 90", "right hand releases"]
    )


def wild_laban(seed):
    chance, lines = random.Random(seed), ["laban 1", f"tempo {(40, 120, 240)[seed % 3]}"]
    for name in "AB"[: 1 + (seed % 4 == 0)]:
        lines += [f"dancer {name}", *["under-way"] * (seed % 5 == 0), "start"]
        for bar in range(3):
            lines += [f"bar {bar}"] * bool(bar)
            for _ in range(chance.randrange(4 if bar else 0, 9 if bar else 4)):
                sign, instant = random_sign(chance, "of partner" * (seed % 4 == 0))
                words = chance.choice(
                    [f"{sign} for {chance.choice([0.25, 1, 1, 2])}"] * 6 + [instant]
                )
                lines.append(f"{chance.randrange(2, 10) / 2 if bar else ''} {words}")
    return "\n".join(lines)


def danceable_laban(seed):
    """Three bars of steps, jumps, turns and leg gestures, under arms and a trunk of their own."""
    chance = random.Random(seed)
    pick = chance.choice
    signs, free = [], pick(["left", "right"])
    for beat in range(0, 12, 2):
        standing = "left" if free == "right" else "right"
        level = pick(["low", "middle", "middle", "high"])
        own = pick(["forward", "back", "side"])
        phrase = pick(
            [
                [(0, f"step {free} {own} {level}"), (1, f"step {standing} place {level}")],
                [(0, f"step {free} forward {level}"), (1, f"step {standing} forward")],
                [(0, f"{free} leg {own} low"), (1.5, f"step {free} place for 0.5")],
                [(0, "step both place low"), (1, "jump for 0.5"), (1.5, "step both place for 0.5")],
                [(0, f"step {free} forward"), (0.5, f"turn {free} {pick([45, 90, 180])}")],
            ]
        )
        signs += [(beat + 0.5 + delay, words) for delay, words in phrase]
        free = standing if "turn" in phrase[-1][1] else free
        for side in chance.sample(["left", "right"], chance.randrange(3)):
            way = (
                f"{pick(['forward', 'side', f'{side}-forward'])} {pick(['low', 'middle', 'high'])}"
            )
            signs.append(
                (beat + pick([0, 0.5]), f"{side} arm {way} {pick(['', 'bent 2'])} for 1.5")
            )
        signs += [(beat, pick(["torso forward high", "torso up", "face left", "head normal"]))]
    lines = ["laban 1", f"tempo {pick([60, 80, 100])}", "start", "step both place"]
    for bar in range(4):
        lines.append(f"bar {bar + 1}")
        lines += [f"{beat % 4 + 1:g} {words}" for beat, words in sorted(signs) if beat // 4 == bar]
    return "\n".join(lines)


def danceable_benesh(seed):
    """Phrases that each begin and end in first position, under named arms."""
    chance = random.Random(seed)
    pick = chance.choice
    arms = ["bras-bas", "arms-first", "arms-second", "arms-third", "arms-fifth", "hands-on-waist"]
    frames = ["position first"]
    for _ in range(4):
        side, mirror = pick([("right", ""), ("left", "mirror")])
        pose = pick(["retire", "tendu-side", "tendu-front", "leg-front-45", "attitude"])
        frames += pick(
            [
                [f"{pick(['step', 'slide'])} {side} {pick(['forward', 'back', side])}"],
                ["position demi-plie", f"jump {pick(['', 'forward', side])}"],
                [f"position {pose} {mirror}", pick(["", f"turn {side} 1/4"])],
                [pick(["position demi-plie", "position releve"])],
            ]
        )
        frames[-1] += f"\nposition {pick(arms)}\nhead turn {chance.randrange(-40, 40)}"
        frames.append("feet first flat")
    return f"benesh 1\ntempo {pick([60, 80, 100])}\n" + "".join(f"frame\n{e}\n" for e in frames)
