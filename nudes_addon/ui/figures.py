"""Operators that change the selected figure."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty

from .. import api
from ..api.arguments import rig_of
from ..blender.figures.alterations import check_features, check_skin
from ..blender.rig.build_property import build_of
from ..blender.rig.rig import armature_of
from ..body.proportions import RANGES
from ..problems import UsageError
from .base import FigureOperator, Rekeying, active_part, selected_figure
from .properties import face_property, hands_property, part_property, skin_property

_PROPORTIONS = ("height", "width", "depth", "spine", "waist", "mass")


def _factor(name: str, description: str) -> Any:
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


def _typed(values: dict[str, float]) -> dict[str, Any]:
    """As they were typed, for Blender holds them in single precision."""
    return {name: round(value, 6) for name, value in values.items()}


def _selected_figures(context: Any) -> list[Any]:
    armatures = map(armature_of, context.view_layer.objects.selected)
    return list(dict.fromkeys(filter(None, armatures)))


class NUDES_OT_set_skin(Rekeying):
    """Give the selected figures another skin, and leave their animation as it is"""

    bl_idname, bl_label = "nudes.set_skin", "Set Skin"

    skin: skin_property("SMOOTH")

    def run(self, context: Any) -> None:
        figures = _selected_figures(context)
        for figure in figures:  # none is changed if any would be refused
            check_skin(rig_of(figure), self.skin, self.overwrite)
        for figure in figures:
            api.set_skin(figure, self.skin, overwrite=self.overwrite)


class NUDES_OT_set_features(Rekeying):
    """Give the selected human figures fingers or a face, or take them away"""

    bl_idname, bl_label = "nudes.set_features", "Set Hands and Face"

    hands: hands_property(options={"SKIP_SAVE"})
    face: face_property(options={"SKIP_SAVE"})

    def run(self, context: Any) -> None:
        figures = _selected_figures(context)
        # An import leaves its scenery selected too.
        humans = [each for each in figures if not rig_of(each).rest.roles.missing]
        given = self.given("hands", "face")
        for figure in humans:  # none is changed if any would be refused
            check_features(rig_of(figure), self.overwrite, **given)
        for figure in humans or [selected_figure(context)]:
            api.set_features(figure, overwrite=self.overwrite, **given)
        for name in ("hands", "face"):  # for the panel that adjusts the last operation
            if name not in given and len(humans) == 1:
                setattr(self, name, bool(rig_of(humans[0]).setting(name)))


class NUDES_OT_set_proportions(FigureOperator):
    """Change the figure's proportions and mass. It keeps its animation and its footing"""

    bl_idname, bl_label = "nudes.set_proportions", "Set Proportions"

    height: _factor("height", "The whole size")
    width: _factor("width", "From side to side")
    depth: _factor("depth", "From front to back")
    spine: _factor("spine", "The trunk's length against the limbs'")
    waist: _factor("waist", "How far above the hips the waist sits")
    mass: FloatProperty(
        name="Mass",
        description="Of the whole figure, in kilograms. At 0 it follows the size",
        min=0,
        max=1e6,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Any, event: Any) -> Any:
        present = rig_of(selected_figure(context)).proportions()
        for name in _PROPORTIONS:
            setattr(self, name, getattr(present, name))
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Any) -> None:
        api.set_proportions(selected_figure(context), **_typed(self.given(*_PROPORTIONS)))


class NUDES_OT_set_segment(FigureOperator):
    """Change the length and girth of one part: the active bone's, or the one named"""

    bl_idname, bl_label = "nudes.set_segment", "Set Segment"

    part: part_property("Part", "Its name or role")
    length: _factor("length", "Along the part")
    girth: _factor("girth", "Round the part")
    both_sides: BoolProperty(name="Both Sides", description="Change the part's twin as well")

    def invoke(self, context: Any, event: Any) -> Any:
        rig = rig_of(selected_figure(context))
        self.part = active_part(rig.object) or rig.rest.figure.parts[rig.rest.root]
        self.length, self.girth = rig.proportions().segments.get(self.part, (1, 1))
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Any) -> None:
        figure = selected_figure(context)
        if not (part := self.part or active_part(figure)):
            raise UsageError("name a part, or make its bone the active one")
        factors = _typed(self.given("length", "girth"))
        api.set_segment(figure, part, both_sides=self.both_sides, **factors)


class NUDES_OT_set_build(FigureOperator):
    """Make the figure's skin leaner or heavier"""

    bl_idname, bl_label = "nudes.set_build", "Set Build"

    build: FloatProperty(
        name="Build", description="From lean (-1) to heavy (1)", min=-1, max=1, subtype="FACTOR"
    )
    key: BoolProperty(
        name="Insert Key", description="Key it on the present frame", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> Any:
        self.build = build_of(rig_of(selected_figure(context)))
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Any) -> None:
        frame = context.scene.frame_current if self.key else None
        api.set_build(selected_figure(context), round(self.build, 6), frame=frame)


class NUDES_OT_centre_of_mass(FigureOperator):
    """Put the 3D cursor at the figure's centre of mass"""

    bl_idname, bl_label = "nudes.centre_of_mass", "Cursor to Centre of Mass"

    def run(self, context: Any) -> None:
        centre = context.scene.cursor.location = api.centre_of_mass(selected_figure(context))
        self.report({"INFO"}, "The centre of mass is at {:.3f}, {:.3f}, {:.3f}".format(*centre))


CLASSES = (
    NUDES_OT_set_skin,
    NUDES_OT_set_features,
    NUDES_OT_set_proportions,
    NUDES_OT_set_segment,
    NUDES_OT_set_build,
    NUDES_OT_centre_of_mass,
)
