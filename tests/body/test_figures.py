"""Figures without Blender: the built-in ones, roles, proportions and mass."""

import numpy as np
import pytest
from helpers.support import BALLS, FIGURES, REAL, centre, lowest, needs_shared, posed, warnings

from nudes_addon import api
from nudes_addon.body.humanoid import JOINT_ROLES, PART_ROLES
from nudes_addon.body.proportions import Proportions, instance_of
from nudes_addon.notation.stage.figures import read_figure


@pytest.mark.parametrize("name", ["woman", "man", "frog", "horse"])
def test_a_built_in_figure_stands_on_the_floor_without_warnings(name):
    motion = api.read_motion(FIGURES / f"{name}.n")
    assert not warnings(motion)
    assert min(lowest(motion, part) for part in motion.parts) == pytest.approx(0, abs=1e-6)
    assert len(motion.figure.groups) == 1


@pytest.mark.parametrize("name", ["woman", "man", "frog"])
def test_the_dancers_use_the_role_names_and_have_limits(name):
    rest = read_figure(name).rest
    assert {role: rest.figure.parts[p] for role, p in rest.roles.parts.items()} == {
        role: role for role in PART_ROLES
    }
    joints = {r: rest.figure.joints[j] for r, j in rest.roles.joints(rest.figure).items()}
    assert {role: joint.name for role, joint in joints.items()} == {r: r for r in JOINT_ROLES}
    assert all(joint.limits for joint in joints.values())


@pytest.mark.parametrize(("name", "tall", "heavy"), [("woman", 1680, 56), ("man", 1800, 74)])
def test_the_humans_have_human_proportions(name, tall, heavy):
    rest = read_figure(name).rest
    assert rest.stature() == pytest.approx(tall, abs=10)
    assert rest.figure.masses().sum() == pytest.approx(heavy)
    heights = {part: rest.heads()[n, 1] / tall for n, part in enumerate(rest.figure.parts)}
    assert [heights[p] for p in ("lleg", "lthigh", "luarm")] == pytest.approx(
        [0.285, 0.53, 0.81], abs=0.02
    )
    assert 0.53 < api.read_motion(FIGURES / f"{name}.n").centres_of_mass()[0, 1] / tall < 0.58


def test_a_foot_shows_flat_demi_pointe_and_pointe(perform):
    def heights(*lines):
        motion = perform(posed("woman", *lines, "ground woman"))
        return [lowest(motion, part) for part in ("lheel", "ltoes")], centre(motion, "head")[1]

    flat, demi, pointe = (
        heights(),
        heights("flex ?foot ?ankle -60", "flex ?toes ?ball 60"),
        heights("flex ?foot ?ankle -90"),
    )
    assert max(flat[0]) < 1
    assert demi[0][0] > 80 and demi[0][1] < 5
    assert flat[1] + 50 < demi[1] < pointe[1] - 30


@needs_shared
@pytest.mark.parametrize("name", ["Fred", "Ginger", "Gaina", "Beryl"])
def test_real_figures_get_their_roles(name):
    cast = read_figure(REAL / f"{name}.n")
    assert not cast.lack()
    for role, part in cast.rest.roles.parts.items():
        assert cast.rest.figure.parts[part].endswith(role)


def nameless(order):
    """The frog, with nothing in its names to go by, and its parts listed in this order."""
    text = (FIGURES / "frog.n").read_text(encoding="utf-8")
    parts = api.read_motion(FIGURES / "frog.n").parts
    listed = order(parts)
    names = {part: f"p{number}" for number, part in enumerate(listed)}
    lines = [line for line in text.splitlines() if line.startswith(("ellipsoid", "joint"))]
    lines.insert(0, f"figure f {len(parts)} {' '.join(listed)}")
    lines = [" ".join(names.get(word, word) for word in line.split()) for line in lines]
    return "\n".join(lines), names


@pytest.mark.parametrize(
    "order", [lambda parts: [*PART_ROLES, *(p for p in parts if p not in PART_ROLES)], sorted]
)
def test_roles_come_from_the_1986_order_or_the_joint_tree(script, order):
    text, names = nameless(order)
    rest = read_figure(script(text)).rest
    found = {role: rest.figure.parts[part] for role, part in rest.roles.parts.items()}
    assert found == {role: names[role] for role in PART_ROLES}


def test_a_missing_role_is_named(script):
    lines = (FIGURES / "frog.n").read_text(encoding="utf-8").splitlines()
    kept = [line for line in lines if line.startswith(("ellipsoid", "joint"))]
    text = "\n".join(line for line in kept if "rhand" not in line and "rthumb" not in line)
    assert read_figure(script(text)).lack().endswith("no part for the role 'rhand'")


def test_an_unknown_figure_lists_the_known_ones():
    with pytest.raises(api.NudesError, match=r"unknown figure 'women'.*'woman'"):
        read_figure("women")


def test_each_scaling_does_what_it_says():
    template = read_figure("man").rest
    parts = template.roles.parts

    def measures(**proportions):
        rest = instance_of(template, Proportions(**proportions))
        joints, sizes = rest.heads(), rest.figure.semi_axes[parts["chest"]]
        hips, waist, neck = joints[[parts["lthigh"], rest.spine()[1], parts["neck"]], 1]
        span = joints[parts["ruarm"], 0] - joints[parts["luarm"], 0]
        return np.array([rest.stature(), span, sizes[2], (neck - hips) / hips, waist - hips])

    plain = measures()
    assert measures(height=1.1) / plain == pytest.approx([1.1, 1.1, 1.1, 1, 1.1])
    assert measures(width=1.2) / plain == pytest.approx([1, 1.2, 1, 1, 1], abs=1e-3)
    assert measures(depth=1.2) / plain == pytest.approx([1, 1, 1.2, 1, 1], abs=1e-3)
    assert (measures(spine=1.2) / plain)[[0, 3]] == pytest.approx([1, 1.2])
    assert measures(waist=1.2) / plain == pytest.approx([1, 1, 1, 1, 1.2])


def test_mass_follows_the_size_unless_it_is_given():
    template = read_figure("man").rest
    assert instance_of(template, Proportions(height=0.5)).figure.masses().sum() == pytest.approx(
        74 / 8
    )
    masses = instance_of(template, Proportions(mass=37)).figure.masses()
    assert masses == pytest.approx(template.figure.masses() / 2)


def test_the_centre_of_mass_weighs_each_part(perform):
    joined = BALLS + "joint j red 0 0 0 blue -100 0 0\nrepeat 0 1 moveto one red 0 0 0\n"
    assert perform(joined).centres_of_mass()[0] == pytest.approx([100 * 27 / 28, 0, 0])
    weighed = perform(joined + "mass red 3\nmass blue 1")
    assert weighed.centres_of_mass()[0] == pytest.approx([25, 0, 0])


@pytest.mark.parametrize("line", ["mass red 0", "mass rod 1", "muscle red 1 1 -1 0 0 0"])
def test_a_bad_mass_or_muscle_names_its_line(perform, line):
    with pytest.raises(api.NudesError) as error:
        perform(BALLS + line)
    assert error.value.line == 6
