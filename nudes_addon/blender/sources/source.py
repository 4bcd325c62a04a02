"""What an action was made from: its source and its edits, as Text data-blocks."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy

from ...bundled import version
from ...motion.motion import Billing
from ...notation.sources.recipe import Recipe
from ...notation.stage.settings import StandIn
from ...notation.text.folder import ELSEWHERE
from ...problems import Notice
from .. import stored
from ..rig.rig import Rig
from .paths import SOURCE_KEY, file_from_version_1, file_of, for_another_blend, point_at

TEXT_KEY, EDITS_KEY, VIEW_KEY = "nudes_text", "nudes_edits", "nudes_view"
LEFT_KEY = "nudes_left"  # on the action of a figure that has left a source: that source's edits
_ROLE_KEY, _REVISION_KEY, _NOTICES_KEY = "nudes_role", "nudes_revision", "nudes_notices"
_ACTIONS_KEY = "nudes_actions"
_STATE_VERSION = (
    2  # Version 1 has an absolute path, and no copies of the files that a source names.
)


@dataclass(frozen=True)
class OnDisk:
    """The source's files, as they were when last read or saved."""

    source: str = ""  # a digest of its text
    edits_file: str | None = ""  # the whole of the `.edits`; version 1 did not note it
    edits: str = ""  # a digest of the edits in Blender then
    place: str = ""  # a digest of the source's path, which tells if the project has moved since
    layers_file: str = ""  # a digest of the `.layers`, if there was one
    layers: str = ""  # a digest of the layers in Blender then


@dataclass
class State:
    """What the keys now show. It is kept once for all of a source's figures, on the edits text."""

    recipe: Recipe
    edits: str
    owned: bool  # the figures are the script's own, and change with it
    on_disk: OnDisk = field(default_factory=OnDisk)
    release: str = field(default_factory=version)  # that last keyed the whole of it


@dataclass
class Role:
    """One figure's place in it, which is kept on its action."""

    member: int  # of the source's figures
    origin: list[float]  # of the figure's object, in the source's space
    shape: str  # its proportions when the keys were written


@dataclass(frozen=True, eq=False)
class Source:
    """One figure's. Valid until the next undo or file load."""

    armature: Any
    action: Any

    @classmethod
    def of(cls, armature: Any) -> "Source | None":
        """That of its action, or else of the uppermost strip that has one."""
        actions = [holder.action for holder in holders(armature)]
        found = (each for each in actions[:1] + actions[:0:-1] if each.get(EDITS_KEY))
        return next((cls(armature, action) for action in found), None)

    @property
    def revision(self) -> str:
        """It changes with the state, and is quick to read."""
        return str(self.edits[_REVISION_KEY])

    @property
    def suffix(self) -> str:
        """Of its file's name."""
        return Path(self.revision).suffix

    @property
    def state(self) -> State:
        data = stored.load(self.edits)
        facts = data["recipe"]
        facts["cast"] = tuple(Billing(*each) for each in facts.get("cast", ()))
        facts["stand_ins"] = tuple(StandIn(*each) for each in facts.get("stand_ins", ()))
        if data["version"] == 1:
            path = file_from_version_1(facts["path"])
            facts["path"] = str(path or PureWindowsPath(facts["path"]).name)
            on_disk = OnDisk(data["on_disk"], edits_file=None)
            return State(Recipe(**facts), data["edits"], data["owned"], on_disk, release="")
        path = file_of(self.action.get(TEXT_KEY))
        if path and path.suffix.lower() == self.suffix:
            facts["path"] = str(path)
        on_disk = OnDisk(**data["on_disk"])
        return State(Recipe(**facts), data["edits"], data["owned"], on_disk, data["release"])

    @property
    def role(self) -> Role:
        data = stored.load(self.action, _ROLE_KEY)
        return Role(data["member"], data["origin"], data["shape"])

    def join(self, text: Any, edits: Any, role: Role) -> None:
        self.action[TEXT_KEY], self.action[EDITS_KEY] = text, edits
        self.action.pop(LEFT_KEY, None)
        stored.save(self.action, asdict(role), _ROLE_KEY)

    def save(self, state: State, notices: list[Notice]) -> None:
        """The file's path goes on the text, and nothing else that is stored holds one."""
        recipe, text = state.recipe, self.text
        text[SOURCE_KEY] = True
        if recipe.has_file and file_of(text) != Path(recipe.path):
            point_at(text, Path(recipe.path))
        data = asdict(replace(state, recipe=replace(recipe, path=Path(recipe.path).name)))
        del data["recipe"]["allowed"]
        stored.save(self.edits, data, version=_STATE_VERSION)
        self.edits[_REVISION_KEY] = digest(repr(state)) + Path(recipe.path).suffix.lower()
        self.tell(notices)

    def note_disk(self, **facts: Any) -> None:
        """That a file has been read. `facts` are those of OnDisk that have changed."""
        state = self.state
        self.save(replace(state, on_disk=replace(state.on_disk, **facts)), self.notices)

    @property
    def has_made_figure(self) -> bool:
        """Whether its import made the figure, and did not go onto one that the user had."""
        return VIEW_KEY in self.action

    def release(self) -> None:
        """Leaves the action an ordinary one, which can `join` again in its old role."""
        self.action[LEFT_KEY] = self.edits
        for key in (TEXT_KEY, EDITS_KEY):
            self.action.pop(key, None)

    def tell(self, notices: list[Notice]) -> None:
        named = (replace(each, source=PureWindowsPath(each.source).name) for each in notices)
        stored.save(self.edits, {"notices": [asdict(each) for each in named]}, _NOTICES_KEY)

    @property
    def notices(self) -> list[Notice]:
        return [Notice(**each) for each in stored.load(self.edits, _NOTICES_KEY)["notices"]]

    @property
    def text(self) -> Any:
        if self.action.get(TEXT_KEY) is None:  # the user has deleted it
            self.action[TEXT_KEY] = new_text(self.state.recipe.path, self.state.recipe.text)
        return self.action[TEXT_KEY]

    @property
    def edits(self) -> Any:
        return self.action[EDITS_KEY]

    def text_for(self, path: str) -> Any:
        return self.edits if path.endswith(".edits") else self.text

    def company(self, may_write: bool = True) -> list["Source"]:
        """All the figures that were made from its texts. A duplicate first gets its own."""
        members, edits = {self.role.member: self}, self.edits
        others = [
            s
            for s in every_source()
            if s.action != self.action and s.action.get(EDITS_KEY) == edits
        ]
        for other in others:
            members.setdefault(other.role.member, other)
        if may_write and len(members) <= len({other.action for other in others}):
            copies = self.text.copy(), edits.copy()
            for member in members.values():
                member.action[TEXT_KEY], member.action[EDITS_KEY] = copies
        return [members[number] for number in sorted(members)]


def holders(owner: Any) -> list[Any]:
    """Whatever plays an action on the object: itself, and then its strips."""
    animation = owner.animation_data
    strips = (
        (strip for track in animation.nla_tracks for strip in track.strips) if animation else ()
    )
    return [holder for holder in (animation, *strips) if holder and holder.action]


def every_source() -> Iterator[Source]:
    armatures = (each for each in bpy.data.objects if each.type == "ARMATURE" and each.users_scene)
    return filter(None, (Source.of(each) for each in armatures if stored.is_ours(each.data)))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def shape_of(rig: Rig) -> str:
    return json.dumps(rig.proportions().shape())


def new_text(path: str, contents: str) -> Any:
    text = bpy.data.texts.new(Path(path).name)
    fill(text, contents)
    return text


def new_source_text(recipe: Recipe) -> Any:
    """One that is loaded from its file is not shown by the Text Editor as at odds with it."""
    if not (recipe.has_file and Path(recipe.path).is_file()):
        return new_text(recipe.path, recipe.text)
    text = bpy.data.texts.load(recipe.path)
    point_at(text, Path(recipe.path))
    fill(text, recipe.text)
    return text


def detach_paths(armatures: Iterable[Any], blend: Path) -> None:
    """Readies figures for a .blend that is an output, which may hold no path of this machine."""
    sources = {source.edits: source for source in filter(None, map(Source.of, armatures))}
    for source in sources.values():
        state = source.state
        recipe = state.recipe
        path = for_another_blend(Path(recipe.path), blend) if recipe.has_file else ""
        recipe = replace(recipe.with_figure_in(ELSEWHERE), path=Path(recipe.path).name)
        on_disk = replace(state.on_disk, place="")
        source.save(replace(state, recipe=recipe, on_disk=on_disk), source.notices)
        source.text.filepath = path


def fill(text: Any, contents: str) -> None:
    """Leaves the cursor on its line."""
    if text.as_string() != contents:
        line = text.current_line_index
        text.from_string(contents)
        text.cursor_set(line)


def actions_of(armature: Any) -> list[Any]:
    """All that imports have given the figure."""
    return [action for action in armature.get(_ACTIONS_KEY, {}).values() if action]


def remember_actions(armature: Any, actions: list[Any]) -> None:
    armature[_ACTIONS_KEY] = {str(number): action for number, action in enumerate(actions)}
