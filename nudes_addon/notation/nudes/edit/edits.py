"""Performs an edits text: NUDES lines in scene frames, over a motion that is already there."""

from dataclasses import dataclass, field, replace

import numpy as np

from ....body.figure import Figure
from ....body.kinematics import joint_offsets
from ....body.limits import excess
from ....body.tree import Tree
from ....geometry.arrays import Floats, apply, transposed
from ....geometry.rotations import about
from ....geometry.single import Triple
from ....motion.cues import Cue
from ....motion.overlay import Changes, changed_pose, changes_to
from ....motion.tracks import Track, placed, stacked
from ....problems import Notice
from ...text.folder import Folder
from ..dancer_names import with_one_word_titles
from ..model import Line, Script
from ..perform.performer import Performer
from ..read.reader import read_script
from ..scene import Scene
from ..stage import Side, Stage

_RUN = 64  # frames of the motion that are looked up together
_NOTICEABLE = 0.5  # degrees past a limit
_STATEFUL = {"attach", "detach", "texture", "allow", "forbid"}

# The camera and the light belong to the edits, so later commands are performed without any.
NO_VIEW = Track(np.zeros(1), np.eye(3)[None], *np.zeros((4, 1, 3)))


@dataclass(eq=False)
class Edits:
    """What a text did, frame by frame."""

    lines: list[Line]
    history: dict[int, Changes] = field(default_factory=dict)
    views: dict[int, Floats] = field(default_factory=dict)  # added to OBSERVE, PLACE and the light
    notices: list[Notice] = field(default_factory=list)
    cues: tuple[Cue, ...] = ()
    scene: Scene | None = None


class _Stage(Stage):
    """Takes note of which side of a joint each bend moves."""

    def __init__(self, script: Script, tree: Tree) -> None:
        super().__init__(script)
        self.rig, self.inward = tree, np.empty(0)
        self.hung = {joint: part for part, joint in enumerate(tree.joint) if joint >= 0}
        self.bent: dict[int, int] = {}  # by part, the line that last bent its joint
        self.scene: Scene | None = None

    def bend(self, side: Side, axis: Triple, radians: float) -> None:
        part = self.hung.get(side.joint)
        if part is not None and self.scene:
            self.bent[part], parent = self.scene.line, self.rig.parent[part]
            if parent in side.members:
                self.inward[part] = self.inward[part] @ about(
                    self.poses[parent, :3, :3] @ axis, radians
                )
        super().bend(side, axis, radians)

    def take(self, pose: Track, inward: Floats, view: Floats) -> None:
        centres, orientations = placed(self.rig, pose.turns, pose.arms, pose.grips)
        self.poses[:-1, :3, :3], self.poses[:-1, 3, :3] = transposed(orientations), centres
        self.semi_axes[:-1] = pose.sizes
        self.colours[:], self.opacities[:] = pose.colours[:, :3], pose.colours[:, 3]
        joints, parts = list(self.hung), list(self.hung.values())
        ends = np.array(self.rig.end)[parts]
        self.offsets[joints, ends] = pose.grips[parts]
        self.offsets[joints, 1 - ends] = (pose.grips[self.rig.parent] + pose.arms)[parts]
        self.camera[:], self.light[:] = view[:2], view[2]
        self.inward, self.bent = inward.copy(), {}

    def pose(self) -> Track:
        centres, axes, sizes = self.ellipsoids(slice(0, self.size))
        grips, parent = joint_offsets(self.rig, self.offsets)[0], self.rig.parent
        # A root's parent is the last of the poses, which is `world`.
        unturn, joints = self.poses[parent, :3, :3], centres + apply(axes, grips)
        arms = apply(unturn, joints - np.vstack([joints, np.zeros(3)])[parent])
        colours = np.column_stack([self.colours, self.opacities])
        return Track(np.empty(0), unturn @ axes, arms, grips, sizes.copy(), colours)


def perform_edits(
    text: str,
    source: str,
    figure: Figure,
    tree: Tree,
    tracks: list[Track],
    view: Track,
    earlier: Edits | None = None,
    folder: Folder | None = None,
) -> Edits:
    """It goes on from `earlier`, as far as that text's lines are the same.

    `view` is a track whose arms, grips and sizes are OBSERVE, PLACE and the light.
    """
    script = read_script(text, source, with_one_word_titles(figure))
    script.folder = folder
    stage = _Stage(script, tree)
    performer = Performer(script, stage)
    scene = stage.scene = performer.scene
    edits = _resumed(script, earlier)
    changes = next(reversed(edits.history.values()), Changes.none(stage.size))
    shift = next(reversed(edits.views.values()), np.zeros((3, 3)))
    run, poses, views = range(0), view, view
    for frame in performer.frames_after(max(edits.history, default=None)):
        if frame not in run:
            run = range(frame, frame + _RUN)
            poses, views = stacked(tracks, np.array(run, float)), view.at(np.array(run, float))
        pose = Track(*(each[:, frame - run.start] for each in poses))
        seen = np.array([each[frame - run.start] for each in views[2:5]])
        stage.take(changed_pose(tree, pose, changes), changes.inward, seen + shift)
        performer.perform_frame(frame)
        goal = stage.pose()
        changes = edits.history[frame] = changes_to(tree, pose, goal, stage.inward, changes)
        shift = edits.views[frame] = np.vstack([stage.camera, stage.light]) - seen
        _check_limits(scene, stage, pose, goal)
    told = {notice.line for notice in edits.notices if notice.is_warning}
    fresh = [n for n in scene.reporter.notices.values() if n.line not in told]
    cues = tuple(sorted({*edits.cues, *scene.cues}, key=lambda cue: (cue.first, cue.line, cue)))
    return replace(edits, notices=[*script.notices, *edits.notices, *fresh], cues=cues, scene=scene)


def _resumed(script: Script, earlier: Edits | None) -> Edits:
    """Up to the first frame in which the two texts differ."""
    lines = script.main
    if script.variables or script.routines or any(line.action in _STATEFUL for line in lines):
        return Edits([])
    if earlier is None or not earlier.lines:
        return Edits(lines)
    pairs = enumerate(zip(lines, earlier.lines, strict=False))
    alike = next((n for n, (a, b) in pairs if a != b), min(len(lines), len(earlier.lines)))
    starts = [line.start for line in lines[alike:] + earlier.lines[alike:]]
    last = min((start for start in starts if isinstance(start, int)), default=np.inf)
    same = {line.number for line in lines[:alike]}
    return Edits(
        lines,
        {frame: each for frame, each in earlier.history.items() if frame <= last},
        {frame: each for frame, each in earlier.views.items() if frame <= last},
        [notice for notice in earlier.notices if notice.frame is not None and notice.frame <= last],
        tuple(cue for cue in earlier.cues if cue.line in same),
    )


def _check_limits(scene: Scene, stage: _Stage, source: Track, goal: Track) -> None:
    for part, line in stage.bent.items():
        joint = stage.joints[stage.rig.joint[part]]
        if joint.limits and line not in scene.reporter.notices:
            was, now = excess(np.array([source.turns[part], goal.turns[part]]), joint.limits)
            if (now - was).max() > _NOTICEABLE:
                axis, scene.line = int((now - was).argmax()), line
                low, high = joint.limits[2 * axis : 2 * axis + 2]
                bounds = f"{low:g} to {high:g} degrees about {'xyz'[axis]}"
                scene.warn(f"{joint.name!r} goes past its limit of {bounds}")
