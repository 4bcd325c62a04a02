"""What an action was made from: its source and its edits, as Text data-blocks."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import bpy

from ...notation.layers import Recipe
from ...problems import Notice
from .. import stored
from ..rig import Rig

TEXT_KEY, EDITS_KEY, VIEW_KEY = "nudes_text", "nudes_edits", "nudes_view"
_ROLE_KEY, _REVISION_KEY, _NOTICES_KEY = "nudes_role", "nudes_revision", "nudes_notices"
_ACTIONS_KEY = "nudes_actions"


@dataclass
class State:
    """What the keys now show. It is kept once for all of a source's figures, on the edits text."""

    recipe: Recipe
    edits: str
    owned: bool  # the figures are the script's own, and change with it
    on_disk: str  # a digest of the file as it was last read or saved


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
        return State(Recipe(**data["recipe"]), data["edits"], data["owned"], data["on_disk"])

    @property
    def role(self) -> Role:
        data = stored.load(self.action, _ROLE_KEY)
        return Role(data["member"], data["origin"], data["shape"])

    def join(self, text: Any, edits: Any, role: Role) -> None:
        self.action[TEXT_KEY], self.action[EDITS_KEY] = text, edits
        stored.save(self.action, asdict(role), _ROLE_KEY)

    def save(self, state: State, notices: list[Notice]) -> None:
        stored.save(self.edits, asdict(state))
        self.edits[_REVISION_KEY] = digest(repr(state)) + Path(state.recipe.path).suffix.lower()
        self.tell(notices)

    def note_disk(self, text: str, path: str | None = None) -> None:
        """That the source's file, which may be another now, holds this."""
        self.company()
        state = self.state
        recipe = replace(state.recipe, path=path or state.recipe.path)
        self.save(replace(state, recipe=recipe, on_disk=digest(text)), self.notices)

    def release(self) -> None:
        """Leaves the action an ordinary one."""
        for key in (TEXT_KEY, EDITS_KEY, _ROLE_KEY):
            self.action.pop(key, None)

    def tell(self, notices: list[Notice]) -> None:
        stored.save(self.edits, {"notices": [asdict(each) for each in notices]}, _NOTICES_KEY)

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
