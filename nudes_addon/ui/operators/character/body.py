"""Operators that change a figure's skin, hands, face, proportions and build."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty
from bpy.types import Context, Event

from .... import api
from ....api.arguments import rig_of
from ....blender.figures.alterations import check_features, check_skin
from ....blender.rig.build_property import build_of
from ....body.proportions import RANGES
from ....problems import UsageError
from ...context import Status, scene_of
from ...properties.common import (
    Property,
    face_property,
    hands_property,
    part_property,
    skin_property,
)
from ...selection import active_part, is_human, polled_figure, polled_rig, selected_figures
from ..base import FigureOperator
from ..overwrite import RekeyOperator

_PROPORTIONS = ("height", "width", "depth", "spine", "waist", "mass")
_TYPED_DECIMALS = 6  # Blender holds single precision, and this rounding gives back what was typed


def _factor_property(name: str, description: str) -> Property:
    least, most = RANGES[name]
    return FloatProperty(
        name=name.title(),
        description=f"{description}, as a factor of the figure as it was made",
        default=1.0,
        min=least,
        max=most,
        step=1,
        options={"SKIP_SAVE"},
    )


def _as_typed(values: dict[str, float]) -> dict[str, Any]:
    return {name: round(value, _TYPED_DECIMALS) for name, value in values.items()}


class NUDES_OT_set_skin(RekeyOperator):
    """Give the selected figures another skin, and leave their animation as it is"""

    bl_idname = "nudes.set_skin"
    bl_label = "Set Skin"

    skin: skin_property("SMOOTH")

    def run(self, context: Context) -> None:
        figures = selected_figures(context)
        # All are checked first, so that none is changed if any would be refused.
        for figure in figures:
            check_skin(rig_of(figure), self.skin, self.overwrite)
        for figure in figures:
            api.set_skin(figure, self.skin, overwrite=self.overwrite)


class NUDES_OT_set_features(RekeyOperator):
    """Give the selected human figures fingers or a face, or take them away"""

    bl_idname = "nudes.set_features"
    bl_label = "Set Hands and Face"

    hands: hands_property(remembered=False)
    face: face_property(remembered=False)

    def run(self, context: Context) -> None:
        # An import leaves its scenery selected too.
        humans = [figure for figure in selected_figures(context) if is_human(figure)]
        features = self.given("hands", "face")
        # All are checked first, so that none is changed if any would be refused.
        for figure in humans:
            check_features(rig_of(figure), self.overwrite, **features)
        # If none is human, the API tells why the selected one cannot have them.
        for figure in humans or [polled_figure(context)]:
            api.set_features(figure, overwrite=self.overwrite, **features)
        if len(humans) == 1:
            rig = rig_of(humans[0])
            self.fill_in(hands=bool(rig.setting("hands")), face=bool(rig.setting("face")))


class NUDES_OT_set_proportions(FigureOperator):
    """Change the figure's proportions and mass. It keeps its animation and its footing"""

    bl_idname = "nudes.set_proportions"
    bl_label = "Set Proportions"

    height: _factor_property("height", "The whole size")
    width: _factor_property("width", "From side to side")
    depth: _factor_property("depth", "From front to back")
    spine: _factor_property("spine", "The trunk's length against the limbs'")
    waist: _factor_property("waist", "How far above the hips the waist sits")
    mass: FloatProperty(
        name="Mass",
        description="Of the whole figure, in kilograms. At 0 it follows the size",
        min=0,
        max=1e6,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Status:
        present = polled_rig(context).proportions()
        for name in _PROPORTIONS:
            setattr(self, name, getattr(present, name))
        return self.open_dialog(context)

    def run(self, context: Context) -> None:
        api.set_proportions(polled_figure(context), **_as_typed(self.given(*_PROPORTIONS)))


class NUDES_OT_set_segment(FigureOperator):
    """Change the length and girth of one part: the active bone's, or the one named"""

    bl_idname = "nudes.set_segment"
    bl_label = "Set Segment"

    part: part_property("Part", "Its name or role")
    length: _factor_property("length", "Along the part")
    girth: _factor_property("girth", "Round the part")
    both_sides: BoolProperty(name="Both Sides", description="Change the part's twin as well")

    def invoke(self, context: Context, event: Event) -> Status:
        rig = polled_rig(context)
        self.part = active_part(rig.object) or rig.rest.figure.parts[rig.rest.root]
        self.length, self.girth = rig.proportions().segments.get(self.part, (1, 1))
        return self.open_dialog(context)

    def run(self, context: Context) -> None:
        figure = polled_figure(context)
        part = self.part or active_part(figure)
        if not part:
            raise UsageError("name a part, or make its bone the active one")
        factors = _as_typed(self.given("length", "girth"))
        api.set_segment(figure, part, both_sides=self.both_sides, **factors)


class NUDES_OT_set_build(FigureOperator):
    """Make the figure's skin leaner or heavier"""

    bl_idname = "nudes.set_build"
    bl_label = "Set Build"

    build: FloatProperty(
        name="Build", description="From lean (-1) to heavy (1)", min=-1, max=1, subtype="FACTOR"
    )
    key: BoolProperty(
        name="Insert Key", description="Key it on the present frame", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Context, event: Event) -> Status:
        self.build = build_of(polled_rig(context))
        return self.open_dialog(context)

    def run(self, context: Context) -> None:
        frame = scene_of(context).frame_current if self.key else None
        api.set_build(polled_figure(context), round(self.build, _TYPED_DECIMALS), frame=frame)


class NUDES_OT_centre_of_mass(FigureOperator):
    """Put the 3D cursor at the figure's centre of mass"""

    bl_idname = "nudes.centre_of_mass"
    bl_label = "Cursor to Centre of Mass"

    def run(self, context: Context) -> None:
        x, y, z = api.centre_of_mass(polled_figure(context))
        scene_of(context).cursor.location = x, y, z
        self.report({"INFO"}, f"The centre of mass is at {x:.3f}, {y:.3f}, {z:.3f}")


CLASSES = (
    NUDES_OT_set_skin,
    NUDES_OT_set_features,
    NUDES_OT_set_proportions,
    NUDES_OT_set_segment,
    NUDES_OT_set_build,
    NUDES_OT_centre_of_mass,
)
