"""The simulator's cycle: contacts, supports, gestures from the trunk outward, and balance.

The paper runs it once a frame. Here each stage takes all the samples at once, which gives the same
order of priority, and lets a step or a contact be prepared for.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats
from ..dancer import Dancer
from ..posture import Posture
from ..stepping.supports import Support
from . import contacts, partners
from .bodies import Body
from .clearing import clear
from .footwork import Footwork
from .instructions import (
    RELATION,
    Part,
    Program,
    Trouble,
)
from .performer import Performer
from .progression import Progression
from .timing import window


@dataclass(eq=False)
class Performance:
    """One dancer's."""

    posture: Posture
    supports: list[Support]
    shrugs: list[Floats]  # by side and sample: how far the arm's joint slides on the shoulders
    troubles: list[Trouble]


def simulate(dancers: list[Dancer], programs: list[Program], times: Floats) -> list[Performance]:
    holding = np.zeros((len(programs), len(times)))
    for number, contact in contacts.in_order(programs):
        if contact.partner is not None and contact.kind != RELATION:
            rows, weight = window(times, contact.when, 0.5, 0.3)
            pair = [number, contact.partner]
            holding[pair, rows] = np.maximum(holding[pair, rows], weight)
    performers = [
        Performer(d, p, times, h) for d, p, h in zip(dancers, programs, holding, strict=True)
    ]
    works, steerings = _footwork(performers, times)
    danced = [each.dance(works[n], steerings.get(n)) for n, each in enumerate(performers)]
    bodies = [Body(dancer, poses) for dancer, (poses, _) in zip(dancers, danced, strict=True)]
    held, linked = _held(programs, times), _partners(programs)
    for number, contact in contacts.in_order(programs):
        other = bodies[number if contact.partner is None else contact.partner]
        if trouble := contacts.make(contact, bodies[number], other, times):
            performers[number].troubles.append(trouble)
    performances = []
    for number, (each, body, (poses, supports)) in enumerate(
        zip(performers, bodies, danced, strict=True)
    ):
        others, shrugs = [bodies[n] for n in sorted(linked[number])], each.trunk.shrugs()
        for arm, shrug in zip(each.dancer.arms, shrugs, strict=True):
            is_free = each.freedom(arm, supports, held[number, Part("arm", arm.side)])
            each.swing(poses, arm, is_free)
            clear(body, arm, others, times, is_free * (not each.program.is_literal))
            shrug *= is_free[:, None]
        posture = Posture.of_poses(each.dancer.rest, poses, poses.joints[each.dancer.trunk[0]])
        performances.append(Performance(posture, supports, shrugs, each.troubles))
    return performances


def _partners(programs: list[Program]) -> dict[int, set[int]]:
    found = defaultdict[int, set[int]](set)
    for number, contact in contacts.in_order(programs):
        if contact.partner is not None:
            found[number].add(contact.partner)
            found[contact.partner].add(number)
    return found


def _held(programs: list[Program], times: Floats) -> dict[tuple[int, Part], Floats]:
    """By dancer and limb, how fully it is in a contact."""
    held = defaultdict[tuple[int, Part], Floats](lambda: 0 * times)
    for number, contact in contacts.in_order(programs):
        rows, weight = window(times, contact.when, contacts.APPROACH, contacts.PARTING)
        whose = number if contact.partner is None else contact.partner
        for key in [
            (number, contact.part.limb),
            *[(whose, contact.other.limb)] * (contact.kind != RELATION),
        ]:
            held[key][rows] = np.maximum(held[key][rows], weight)
    return held


def _footwork(
    performers: list[Performer], times: Floats
) -> tuple[list[Footwork], dict[int, partners.Steering]]:
    """Partners take steps of one length, and then take them again, steered."""
    linked = _partners([each.program for each in performers])
    shared = min((performers[n].dancer.leg_length for n in linked), default=0.0)
    strides = [shared if n in linked else p.dancer.leg_length for n, p in enumerate(performers)]
    planners = [each.progression(stride) for each, stride in zip(performers, strides, strict=True)]
    works = [planner.run() for planner in planners]
    company = [
        partners.Partner(Body(p.dancer, p.poses), p.front, work.middle(times), p.program.contacts)
        for p, work in zip(performers, works, strict=True)
    ]
    steerings = partners.steerings(company, times) if linked else {}
    for number, steering in steerings.items():
        planners[number] = Progression(
            performers[number].program, replace(planners[number].strides, lead=steering.lead)
        )
        works[number] = planners[number].run()
    for each, planner in zip(performers, planners, strict=True):
        each.troubles += planner.troubles
    return works, steerings
