"""What an action was made from: its source and its edits, as two Text data-blocks.

The source is a script or a score, and the edits are NUDES lines that are performed over it. One
source may have several figures. Each figure's action points at the same two Texts and stores that
figure's Role. What the figures have in common, the State, is stored on the edits Text.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any, cast

import bpy
from bpy.types import Action, Object, Text

from ...bundled import version
from ...motion.motion import Billing
from ...notation.sources.recipe import Recipe
from ...notation.stage.settings import StandIn
from ...notation.text.folder import ELSEWHERE
from ...problems import Notice
from .. import stored
from ..rig.rig import Rig
from ..typed import Animatable, PlayingAnimData, PlayingStrip, has_property
from .paths import SOURCE_KEY, file_from_version_1, file_of, for_another_blend, point_at

# These are custom properties of an action.
TEXT_KEY = "nudes_text"  # the source Text
EYES_KEY = "nudes_eye_keys"  # on an action that only turns eyes; see `face/eye_keys.py`
EDITS_KEY = "nudes_edits"  # the edits Text
VIEW_KEY = "nudes_view"  # the empty that carries the source's camera
LEFT_KEY = "nudes_left"  # the edits Text of a source that the figure has left
_ROLE_KEY = "nudes_role"

# These are custom properties of an edits Text.
_REVISION_KEY = "nudes_revision"
_NOTICES_KEY = "nudes_notices"

_ACTIONS_KEY = "nudes_actions"  # on an armature object

# Version 1 has an absolute path, and no copies of the files that a source names.
_STATE_VERSION = 2
_DIGEST_LENGTH = 24  # hexadecimal digits


@dataclass(frozen=True)
class OnDisk:
    """A source's files as they were when last read or saved, by which changes are noticed."""

    source: str = ""  # a digest of the source's text
    edits_file: str | None = ""  # the whole of the `.edits` file; version 1 did not note it
    edits: str = ""  # a digest of the edits in Blender at that time
    place: str = ""  # a digest of the source's path, which tells if the project has moved since
    layers_file: str = ""  # a digest of the `.layers` file, if there was one
    layers: str = ""  # a digest of the layers in Blender at that time


@dataclass
class State:
    """The source and the edits that the keys show. The Texts may have been typed in since."""

    recipe: Recipe
    edits: str
    owned: bool  # whether the script defines the figures, so that they change with it
    on_disk: OnDisk = field(default_factory=OnDisk)
    release: str = field(default_factory=version)  # the release that last keyed all of it


@dataclass
class Role:
    """One figure's place in a source."""

    member: int  # its index among the source's figures
    origin: list[float]  # where its object stands, in the source's space
    shape: str  # its proportions when the keys were written, from `shape_of`


@dataclass(frozen=True, eq=False)
class Source:
    """One figure's link to its source. It is valid only until the next undo or file load."""

    armature: Object
    action: Action

    @classmethod
    def of(cls, armature: Object) -> "Source | None":
        """Return the source of the first of its `holders`, or else of the uppermost with one."""
        actions = [holder.action for holder in holders(armature)]
        for action in [*actions[:1], *reversed(actions[1:])]:
            if action.get(EDITS_KEY):
                return cls(armature, action)
        return None

    @property
    def text(self) -> Text:
        """The source Text, which is made again from the state if the user has deleted it."""
        if self.action.get(TEXT_KEY) is None:
            recipe = self.state.recipe
            self.action[TEXT_KEY] = new_text(recipe.path, recipe.text)
        return cast("Text", self.action[TEXT_KEY])

    @property
    def edits(self) -> Text:
        return cast("Text", self.action[EDITS_KEY])

    def text_for(self, path: str) -> Text:
        """Return the Text that a message's file name refers to."""
        return self.edits if path.endswith(".edits") else self.text

    @property
    def revision(self) -> str:
        """A digest of the state followed by the file's suffix, which is quick to read."""
        return str(self.edits[_REVISION_KEY])

    @property
    def suffix(self) -> str:
        """The suffix of the source's file name, in lower case."""
        return Path(self.revision).suffix

    @property
    def state(self) -> State:
        data = stored.load(self.edits)
        fields = data["recipe"]
        fields["cast"] = tuple(Billing(*each) for each in fields.get("cast", ()))
        fields["stand_ins"] = tuple(StandIn(*each) for each in fields.get("stand_ins", ()))
        if data["version"] == 1:
            path = file_from_version_1(fields["path"])
            fields["path"] = str(path or PureWindowsPath(fields["path"]).name)
            on_disk = OnDisk(data["on_disk"], edits_file=None)
            release = ""
        else:
            path = file_of(self.action.get(TEXT_KEY))
            if path and path.suffix.lower() == self.suffix:
                fields["path"] = str(path)
            on_disk = OnDisk(**data["on_disk"])
            release = data["release"]
        return State(Recipe(**fields), data["edits"], data["owned"], on_disk, release)

    @property
    def role(self) -> Role:
        data = stored.load(self.action, _ROLE_KEY)
        return Role(data["member"], data["origin"], data["shape"])

    @property
    def notices(self) -> list[Notice]:
        """The warnings that `tell` last stored."""
        return [Notice(**each) for each in stored.load(self.edits, _NOTICES_KEY)["notices"]]

    @property
    def has_made_figure(self) -> bool:
        """Whether the import made the figure, rather than going onto one that the user had."""
        return has_property(self.action, VIEW_KEY)

    def join(self, text: Text, edits: Text, role: Role) -> None:
        """Link the action to a source's two Texts, in this role."""
        self.action[TEXT_KEY] = text
        self.action[EDITS_KEY] = edits
        self.action.pop(LEFT_KEY, None)
        stored.save(self.action, asdict(role), _ROLE_KEY)

    def release(self) -> None:
        """Unlink the action from its source. It keeps its role, so that it can `join` again."""
        self.action[LEFT_KEY] = self.edits
        self.action.pop(TEXT_KEY, None)
        self.action.pop(EDITS_KEY, None)

    def save(self, state: State, notices: list[Notice]) -> None:
        """Store the state and its warnings. Only the source Text holds the file's whole path."""
        text = self.text
        path = Path(state.recipe.path)
        text[SOURCE_KEY] = True
        if state.recipe.has_file and file_of(text) != path:
            point_at(text, path)
        portable_recipe = replace(state.recipe, path=path.name)
        data = asdict(replace(state, recipe=portable_recipe))
        del data["recipe"]["allowed"]
        stored.save(self.edits, data, version=_STATE_VERSION)
        self.edits[_REVISION_KEY] = digest(repr(state)) + path.suffix.lower()
        self.tell(notices)

    def note_disk(self, **changes: Any) -> None:
        """Record that a file has been read. `changes` are the fields of OnDisk that are new."""
        state = self.state
        on_disk = replace(state.on_disk, **changes)
        self.save(replace(state, on_disk=on_disk), self.notices)

    def tell(self, notices: list[Notice]) -> None:
        """Store these warnings, each with its file's name but not its folder."""
        portable = [replace(each, source=PureWindowsPath(each.source).name) for each in notices]
        stored.save(self.edits, {"notices": [asdict(each) for each in portable]}, _NOTICES_KEY)

    def company(self, may_write: bool = True) -> list["Source"]:
        """Return all the figures that were made from this source, in their order in it.

        Duplicating a figure leaves two actions in one role. Only one of them is returned. If
        `may_write`, those that are returned get their own copies of the Texts, which parts them
        from the duplicates.
        """
        edits = self.edits
        others = [
            other
            for other in every_source()
            if other.action != self.action and other.action.get(EDITS_KEY) == edits
        ]
        members = {self.role.member: self}
        for other in others:
            members.setdefault(other.role.member, other)
        action_count = 1 + len({other.action for other in others})
        if may_write and action_count > len(members):
            text_copy = self.text.copy()
            edits_copy = edits.copy()
            for member in members.values():
                member.action[TEXT_KEY] = text_copy
                member.action[EDITS_KEY] = edits_copy
        return [members[index] for index in sorted(members)]


def holders(owner: Animatable) -> list[PlayingAnimData | PlayingStrip]:
    """Return all that holds an action, muted or not: the animation data, then the strips upward.

    The strips that turn a character's eyes are left out, as they are no part of its dance.
    """
    animation = owner.animation_data
    if not animation:
        return []
    strips = [strip for track in animation.nla_tracks for strip in track.strips]
    candidates = cast("list[PlayingAnimData | PlayingStrip]", [animation, *strips])
    return [holder for holder in candidates if holder.action and not holder.action.get(EYES_KEY)]


def every_source() -> Iterator[Source]:
    """Yield the source of each of our figures that is in a scene and has one."""
    for candidate in bpy.data.objects:
        is_in_use = candidate.type == "ARMATURE" and candidate.users_scene
        if is_in_use and stored.is_ours(candidate.data):
            source = Source.of(candidate)
            if source:
                yield source


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


def shape_of(rig: Rig) -> str:
    """Return, as JSON, those of a rig's proportions that decide its shape."""
    return json.dumps(rig.proportions().shape())


def new_text(path: str, contents: str) -> Text:
    """Create a Text that is named after a file, but not linked to it."""
    text = bpy.data.texts.new(Path(path).name)
    fill(text, contents)
    return text


def new_source_text(recipe: Recipe) -> Text:
    """Create the Text of a source.

    It is loaded from its file if there is one, or the Text Editor would show the two in conflict.
    """
    if not (recipe.has_file and Path(recipe.path).is_file()):
        return new_text(recipe.path, recipe.text)
    text = bpy.data.texts.load(recipe.path)
    point_at(text, Path(recipe.path))
    fill(text, recipe.text)
    return text


def fill(text: Text, contents: str) -> None:
    """Replace a Text's contents, and leave the cursor on its line."""
    if text.as_string() != contents:
        line = text.current_line_index
        text.from_string(contents)
        text.cursor_set(line)


def detach_paths(armatures: Iterable[Object], blend: Path) -> None:
    """Prepare figures for export to a .blend, which must reveal no path of this machine."""
    sources = [Source.of(armature) for armature in armatures]
    one_for_each_text = {source.edits: source for source in sources if source}
    for source in one_for_each_text.values():
        state = source.state
        path = Path(state.recipe.path)
        exported_path = for_another_blend(path, blend) if state.recipe.has_file else ""
        recipe = replace(state.recipe.with_figure_in(ELSEWHERE), path=path.name)
        on_disk = replace(state.on_disk, place="")
        source.save(replace(state, recipe=recipe, on_disk=on_disk), source.notices)
        source.text.filepath = exported_path


def actions_of(armature: Animatable) -> list[Action]:
    """Return the actions that were remembered for a figure and still exist, playing or not."""
    return [action for action in armature.get(_ACTIONS_KEY, {}).values() if action]


def remember_actions(armature: Object, actions: list[Action]) -> None:
    """Record the actions that imports and generators have given a figure."""
    armature[_ACTIONS_KEY] = {str(index): action for index, action in enumerate(actions)}
