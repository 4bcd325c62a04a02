"""Gives a character the names of the dancer whose place in a company it takes."""

from dataclasses import replace

from ...body.figure import Figure
from ...body.rest import Rest
from ...motion.company import ending_of, number_of, unnumbered
from .. import stored
from ..rig.rig import PART_KEY, TWIST_KEY, Rig


def renamed_for(rest: Rest, dancer: Figure) -> Rest:
    """Return a figure whose parts and joints end as the dancer's do, such as in `.2`."""
    ending = ending_of(number_of(dancer))
    plain = unnumbered(rest.figure)
    parts = tuple(part + ending for part in plain.parts)
    joints = tuple(joint._replace(name=joint.name + ending) for joint in plain.joints)
    return replace(rest, figure=replace(plain, parts=parts, joints=joints))


def cast_as(rig: Rig, dancer: Figure) -> Rig:
    """Rename the parts that a character's bones are marked as, and return its rig anew."""
    rest = renamed_for(rig.rest, dancer)
    names = dict(zip(rig.rest.figure.parts, rest.figure.parts, strict=True))
    for bone in rig.armature.bones:
        for key in (PART_KEY, TWIST_KEY):
            if bone.get(key) in names:
                bone[key] = names[bone[key]]
    rig.store(template=stored.rest_data(rest))
    return replace(rig, rest=rest)
