"""The standard sets of face shapes, and which of them a mesh uses for what.

A *shape* is one of ARKit's actions, one of Oculus' visemes such as "viseme_aa", or one of the
expressions of VRM 1.0 such as "aa" or "happy". A mesh often has several sets that do the same
thing. It uses only one for each purpose, or its jaw would open twice as far.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ...geometry.arrays import Floats
from .actions import ACTIONS, ACTIONS_BY_NAME
from .speech import BILABIAL, LABIODENTAL
from .timeline import Timeline

# The weight of each shape in each frame.
Weights: TypeAlias = dict[str, Floats]
# For each of our visemes or expressions, the weights of the shapes that show it.
_Recipes: TypeAlias = Mapping[str, Mapping[str, float]]

_OCULUS_MOUTHS: _Recipes = {
    BILABIAL: {"viseme_PP": 1},
    LABIODENTAL: {"viseme_FF": 1},
    "teeth": {"viseme_SS": 1},
    "flared": {"viseme_CH": 1},
    "tongue": {"viseme_TH": 1},
    "wide": {"viseme_aa": 1},
    "open": {"viseme_E": 1},
    "spread": {"viseme_I": 1},
    "rounded": {"viseme_O": 1},
    "puckered": {"viseme_U": 1},
}
# VRM has only vowels. Its lips are shut at rest, and a consonant is a little of a vowel.
_VRM_MOUTHS: _Recipes = {
    LABIODENTAL: {"ih": 0.2},
    "teeth": {"ih": 0.5},
    "flared": {"ih": 0.3, "ou": 0.5},
    "tongue": {"aa": 0.3, "ee": 0.3},
    "wide": {"aa": 1},
    "open": {"ee": 1},
    "spread": {"ih": 1},
    "rounded": {"oh": 1},
    "puckered": {"ou": 1},
}
_VRM_EMOTIONS: _Recipes = {
    "joy": {"happy": 1},
    "sadness": {"sad": 1},
    "anger": {"angry": 1},
    "surprise": {"surprised": 1},
    "fear": {"surprised": 0.6, "sad": 0.4},
    "disgust": {"angry": 0.6, "sad": 0.3},
    "relaxed": {"relaxed": 1},
}
# Each of these is the mean of its actions.
_VRM_EYES = {
    "blink": ACTIONS_BY_NAME["eyeBlink"],
    "blinkLeft": ("eyeBlinkLeft",),
    "blinkRight": ("eyeBlinkRight",),
    "lookUp": ACTIONS_BY_NAME["eyeLookUp"],
    "lookDown": ACTIONS_BY_NAME["eyeLookDown"],
    "lookLeft": ("eyeLookOutLeft", "eyeLookInRight"),
    "lookRight": ("eyeLookInLeft", "eyeLookOutRight"),
}
# A VRM emotion is the whole face in one shape, so all of it gives way to the words by this much.
_EMOTION_LOST_TO_SPEECH = 0.5


def _shapes_in(recipes: _Recipes) -> frozenset[str]:
    return frozenset(shape for recipe in recipes.values() for shape in recipe)


VISEMES = _shapes_in(_OCULUS_MOUTHS)
VOWELS = _shapes_in(_VRM_MOUTHS)
_EMOTIONS = _shapes_in(_VRM_EMOTIONS)
VRM_SHAPES = VOWELS | _EMOTIONS | _VRM_EYES.keys()

# The sets that can serve each purpose. Of two that a face has equally whole, the earlier is used.
_ARKIT_SPEECH = frozenset({"jawOpen", "mouthFunnel", "mouthPucker"})
_ARKIT_EMOTION = frozenset({"mouthSmileLeft", "mouthFrownLeft", "browDownLeft", "browInnerUp"})
_SPEECH_SETS = (_ARKIT_SPEECH, VISEMES, VOWELS)
_EMOTION_SETS = (_ARKIT_EMOTION, _EMOTIONS)
_LID_SETS = (
    frozenset(ACTIONS_BY_NAME["eyeBlink"]),
    frozenset({"blinkLeft", "blinkRight"}),
    frozenset({"blink"}),
)
_LOOK_SETS = (
    frozenset(action for action in ACTIONS if action.startswith("eyeLook")),
    frozenset(shape for shape in _VRM_EYES if shape.startswith("look")),
)
LIDS = frozenset[str]().union(*_LID_SETS)
LOOKS = frozenset[str]().union(*_LOOK_SETS)


class Usage(NamedTuple):
    """How one mesh shows what a face does."""

    shapes: frozenset[str]  # those of its shapes that are used
    mouths: _Recipes | None  # None if it speaks with ARKit's actions
    has_vrm_emotions: bool

    @classmethod
    def of(cls, own: Collection[str], whole_face: Collection[str]) -> "Usage":
        """Chooses among a mesh's shapes. The whole face decides, so that teeth go with the lips."""
        speech, emotion, lids, looks = (
            _best_set(sets, own, whole_face)
            for sets in (_SPEECH_SETS, _EMOTION_SETS, _LID_SETS, _LOOK_SETS)
        )
        used = (set(ACTIONS) - LIDS - LOOKS) | speech | emotion | lids | looks
        mouths = {VISEMES: _OCULUS_MOUTHS, VOWELS: _VRM_MOUTHS}.get(speech)
        return cls(frozenset(used.intersection(own)), mouths, emotion == _EMOTIONS)

    def weights(self, timeline: Timeline, added: Weights | None = None) -> Weights:
        """Returns the weight of each used shape, with what is `added` to the timeline's."""
        added = added or {}
        actions = timeline.weights(emotes=not self.has_vrm_emotions, speaks=not self.mouths)
        weights = {
            action: column + added.get(action, 0)
            for action, column in zip(ACTIONS, actions.T, strict=True)
        }
        others = {shape: np.zeros(len(timeline.frames)) for shape in VISEMES | VRM_SHAPES}
        for shape, its_actions in _VRM_EYES.items():
            others[shape] += np.mean([weights[action] for action in its_actions], axis=0)
        if self.mouths:
            _mix(others, self.mouths, timeline.visemes)
        if self.has_vrm_emotions:
            kept = 1 - _EMOTION_LOST_TO_SPEECH * timeline.speaking()
            strengths = {name: kept * each for name, each in timeline.expressions().items()}
            _mix(others, _VRM_EMOTIONS, strengths)
        weights |= {shape: column + added.get(shape, 0) for shape, column in others.items()}
        if "happy" in self.shapes:
            # VRM's joy usually shuts the eyes, and a blink would then push the lids through.
            for lid in LIDS:
                weights[lid] *= 1 - weights["happy"].clip(0, 1)
        return {shape: weights[shape].clip(0, 1) for shape in self.shapes}

    def needed_for_speech(self) -> list[str]:
        """Returns the shapes without which it cannot be seen to speak."""
        return sorted(_shapes_in(self.mouths)) if self.mouths else ["jawOpen"]

    def needed_for_emotion(self, name: str, actions: Collection[str]) -> list[str]:
        """Returns the shapes that show an expression, which is made of these actions."""
        return list(_VRM_EMOTIONS.get(name, actions) if self.has_vrm_emotions else actions)


def _best_set(
    sets: Sequence[frozenset[str]], own: Collection[str], whole_face: Collection[str]
) -> frozenset[str]:
    """Of the sets that a mesh has any of, returns the one that the face has most wholly."""
    present = [each for each in sets if not each.isdisjoint(own)] or sets[:1]
    return max(present, key=lambda each: len(each.intersection(whole_face)) / len(each))


def _mix(weights: Weights, recipes: _Recipes, amounts: Mapping[str, Floats]) -> None:
    for name, amount in amounts.items():
        for shape, weight in recipes.get(name, {}).items():
            weights[shape] += weight * amount
