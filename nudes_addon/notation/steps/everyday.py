"""The everyday English and the shorthand of a lesson plan, and what each is in ballet's terms.

In these tables, commas part the spellings, and `;` stands for a comma that is typed. `{a|b|}` is
`a`, or `b`, or nothing. The words `the` and `your` are left out of all that is typed.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .spelling import spellings_in


class Paraphrase(NamedTuple):
    """Words that stand for others. With none, they add nothing."""

    words: str


class Undanced(NamedTuple):
    """Words that are understood, but that the figure does nothing for."""

    is_movement: bool


# On each line, the words before `=` stand for those after it.
_SHORTHAND = """
    i, 1 st = first
    ii, 2 nd = second
    iii, 3 rd = third
    iv, 4 th = fourth
    v, 5 th = fifth
    vi = parallel
    pos, posn, positions, pose of = position
    dbl = double
    sgl = single
    cts, ct = counts
    w, w/ = with
    thru = through
    fwd = forward
    bwd, bkwd = backward
    ft = foot
    gr, grd = grand
    lh = left hand
    rh = right hand
    rf = right foot
    lf = left foot
    alt = alternating
    eds, e/s = each side
    arab, arabes = arabesque
    batt, batts, bttmt, battements = battement
    grand {batt|bat|bats}, gb = grand battement
    petit {batt|bat|bats} = petit battement"""
_DIRECTIONS = """
    {en|to|épaulement|turning to|turn to|facing|face} croisé = croisé
    {turning|turn|facing|face|} {to|to face|} {other|new|opposite} {corner|croisé} = croisé
    {en|to|épaulement|turning to|turn to} effacé = effacé
    {en|to|turning to|turn to} écarté = écarté
    {turn|turning|to} en face, {turn|turning} to {face|} front, face front again = en face
    square, à la quatrième = en face
    {in|from} {back|} corner {1|2|3|4|5|6|7|8|}, {from|} corner to corner = en diagonale
    {travelling|traveling|moving} {to|toward} corner {1|2|3|4|5|6|7|8|} = en diagonale
    facing {left|l} foot front = left front
    facing {right|r} foot front = right front
    {down|along} diagonal = en diagonale
    {from|in|at|} {upstage|up stage|us} {left|right|l|r|} {corner|} = en diagonale
    {from|in} {back|} {left|right} {back|} corner, usl, usr = en diagonale
    {to|toward|travelling|traveling|moving} downstage {left|right|l|r|} {corner|} = en diagonale
    on diagonale = en diagonale
    {to|toward|into} barre =
    away from barre = other side
    {both|two} hands on = facing the barre
    head inclined {to|} {right|left} = head inclined
    {bow|bowing|lower|lowering|drop|dropping|nod} head, head bowed, bow of head = head down
    {lift|raise} {head|eyes} = head up
    {starting|beginning|start|begin|commencing} {from|to|at|with|} {derrière|back|behind} =
    ; back to = ; to
    {right|r} {leg|foot|} {leading|leads|first} = right leg
    {left|l} {leg|foot|} {leading|leads|first} = left leg"""
_TURNS = """
    {one|1} tour = single pirouette
    {two|2} tours = double pirouette
    {three|3} tours = triple pirouette
    tour, tours = pirouette
    double tour = double tour en l'air
    slow turn, turn slowly = promenade
    turn {around|round} {yourself|}, turn on spot = bourrée en tournant sur place
    pirouette {position|pose} = retiré
    {half turn|détourné|demi détourné} {toward|to} barre = demi détourné
    {soutenu|détourné|turn|pivot} {turn|half turn|} {toward barre|to barre|} {to|to face|for|onto} \
{other|second|2nd} side = change sides
    {demi|half} {soutenu|détourné|turn} {turn|} {toward barre|to barre|} {to|to face|for|onto} \
{other|second|2nd} side = change sides"""
_STEPS = """
    grand rond {de jambe|} {en l'air|jeté|} = grand rond de jambe
    demi {grand|} rond {de jambe|} {en l'air|} {to side|to second|to 2nd|} = demi rond de jambe
    temps {levé|} sauté, bounce, spring, {little|small} jump = sauté
    {jump|spring|sauté} {back|out|in} to = sauté to
    pas échappé = échappé
    pas glissade = glissade
    glissade {through|} to {fourth|4th} = glissade en avant to fourth
    pas chassé = chassé
    pas de bourrée couru, pas suivi = bourrée
    pas de bourrée {r|l|right|left|} {(|} {back|behind} {;|} side {;|} front {)|} = \
pas de bourrée dessous
    pas de bourrée {r|l|right|left|} {(|} front {;|} side {;|} {back|behind} {)|} = \
pas de bourrée dessus
    pas tombé = tombé
    fondu tendu, tendu fondu = tendu en fondu
    arabesque fondu = arabesque en fondu
    {glissé|dégagé|jeté|battement glissé|battement dégagé|battement jeté} en cloche = cloche low
    tendu en cloche = cloche à terre
    {jumping|springing} {back|out|in|} to = last land in
    {full|grand} port de bras {forward|front} and back = third port de bras
    full port de bras forward = port de bras forward
    {brush|brush through|swing|pass through} {first|1st|} en cloche = cloche
    rond de jambe en l'air to back = grand rond de jambe en dehors
    rond de jambe en l'air to front = grand rond de jambe en dedans
    développé battement, battement développé = développé
    hold {fondu|plié|landing|pose|shape|line} = hold
    porté, élancé = de côté
    pas de basque {sauté|glissé} = pas de basque
    sissonne tombée = sissonne simple; tombé
    {entrechat|changement} royal = royale
    changement de pied = changement
    {with|} {change|change of} {feet|foot}, with changing feet, changing foot, changement of feet \
= changé
    {without|no} {change of|changing} {feet|foot} = sans changer
    {beat|beating} {and|to|} {close|closing} = battu closing
    battement soutenu = tendu en fondu; sous-sus
    march, marching = walk
    {run off|exit} {stage|} {right|left|} = 6 runs
    walk off {stage|} = 4 walks
    stand on = on
    stand in = in
    step {to|} other side = step sideways other leg
    step {together|close} = step sideways; close
    lower heel {to|in|into} = lower to
    step {into|up} = step to
    step {across|over in front} = step
    plié {;|with} {full|usual|basic|} port de bras = plié"""
_LEGS = """
    point {foot|toe|toes}, slide {foot|out} = point
    ; {r|l|right|left} {foot|leg|} tendu = ; point
    to pointe tendue = to point
    to {point|pointe} {derrière|behind|back} = to point derrière
    to {point|pointe} {devant|front|in front} = to point devant
    to {point|pointe} {side|à la seconde|to side} = to point side
    {slide|point} right {foot|toe} = point right foot
    {slide|point} left {foot|toe} = point left foot
    lower {leg|} {to|through} {pointe tendue|tendu|point|floor|dégagé} \
{front|devant|side|back|derrière|} = lower
    lower {down|} to flat, lower to whole foot = lower
    rise {;|and|for} petit battement = petit battement on relevé
    tap, toe tap = battement piqué
    circle {it|leg|}, carry {on|} round, carry it, rond to, on to, on round to = carry
    open {leg|} {to|} {side|sides} = unfold side
    open {leg|} {to|} front = unfold devant
    open {leg|} to back = unfold derrière
    draw up {to|into|in} {fifth|5th} = sous-sus
    {up|foot|} to knee, draw up, pick up = retiré
    bend {knee|leg|} {to|into} attitude = attitude
    {to|at} ankle, wrap, wrapped, {to|through|into} coupé = sur le cou-de-pied
    balance {in|} {coupé|sur le cou-de-pied} = balance in sur le cou-de-pied
    a balance = hold the balance
    a balance {sur le|in|} {coupé|cou-de-pied} = balance in sur le cou-de-pied
    {r|l|right|left|} {foot|leg|} in coupé = in sur le cou-de-pied
    ; {r|l|right|left} {foot|leg|} coupé = ; in sur le cou-de-pied
    {on|onto|to} {tiptoe|tip toe|toes|balls of feet|ball of foot|half pointe} = on relevé
    onto demi pointe, up on toes = on relevé
    tiptoe, tip toe, tippy toe = rise
    {bring|} {feet|heels} together, close feet = close first
    turn out, turnout, open feet, turned out =
    bend {knee|}, melt = plié
    {bend|plié|demi plié|fondu} {on|} {supporting|standing} {knee|leg} = melt on one leg
    {stretch|straighten} {supporting|standing} {knee|leg} = stretch"""
_BODY = """
    {bend|fold|reach|stretch} forward, forward {bend|stretch}, bend {front|down} = cambré devant
    {bend|arch} {back|backward}, arch = cambré derrière
    bend {to|} side, bend sideways, side stretch, stretch to side = cambré side
    side bend = cambré side
    {side bend|cambré {to|} side|cambré|port de bras} {toward|to|into} {barre|} and away \
{from barre|} = cambré side; cambré side other side
    {side|} bend {to|} right = cambré side right
    {side|} bend {to|} left = cambré side left
    roll {back|} up, come back up, stand {up|} tall, up again, straighten up = stretch
    {open|opening|opens} {to|through|out to} {second|2nd|ii}, open out = arms second
    {raise|lift|bring|take|carry|raising|lifting|bringing|taking|} both arms = arms
    {raise|lift|bring|take|carry|raising|lifting|bringing|taking|carrying} arms = arms
    arms {go|come|move|rise|lift|going|coming|moving|rising|lifting|stay|staying|held} = arms
    {outside|working|free} arm = arms
    arms {opening|opens} = arms open
    {lower|lowering} {both|} arms to, arms {lower|lowering} to = arms to
    arms {lower|lowering}, {lower both|drop|lowering} arms = bras bas
    ; open and lower = ; arms second; arms bras bas
    arms in preparation = arms third
    {big|grande} pose, {arms|} {in|} opposition = arms fourth
    with {full|usual|basic} port de bras, with arms only ="""
_WHEN = """
    {close|closing} {second|2nd|third|3rd|fourth|4th|last|final} {one|time} = closing last
    closing {second|last|third|fourth} in = closing last in
    {on|} {second|2nd|third|3rd|fourth|4th|last|final} time, {on|} {last|final} one = last
    {second|2nd|third|3rd|fourth|4th} one = last
    on {second|2nd|third|3rd|fourth|4th|last}, on last count, to finish ;, at end, final = last
    last {closing|} in plié = closing last in plié
    {close|closing} in front = close front
    and a, a rest, a pause = and
    ready {for other side|to repeat|for second side|for left|} =
    to prepare, in preparation =
    {on|during|with|to|for} {introduction|intro|music|chord|last chord|prep|preparation} =
    {each|every} time, each one, ones, one more, at same time, together, simultaneously ="""
_IDLE = """
    place, placing, put, bring, bringing, draw, drawing, keep, keeping, let, so, now, next, just =
    it, this, that, is, are, be, by, as, also, only, still, about, round, around, off, away =
    en, au, de, du, le, la, sur, avec, et, pas, finally, across, begin, commence, start =
    weight, body, toe, heel, knee, floor, way, room, class, dancer, we, you, simple step =
    working, supporting, standing, free, other arm, which, each of them, them, throughout =
    always, here, there, afterward, after that, straight away, immediately, directly ="""
_MANNERS = """
    soft, sharp, light, strong, smooth, gentle, neat, clean, tall, long, nice, good, easy, careful
    controlled, sustained, staccato, legato, accent, accented, accent {in|out|up|down|front|back}
    breathe, breath, smile, spot, spotting, pull up, very, well, really, tight, even, steady, quiet
    bouncy, bright, brisk, {no|without} arms, if possible, optional, {on|} first time {to side|}
    facing side, in profile, to {teacher|pianist|audience}, {with|} control, with resistance"""
_NOT_DANCED = """
    {hands|} {holding|hold|on} skirt, clap, wave, run around
    hands on shoulders, blow a kiss, nod"""


def everyday_words() -> Iterator[tuple[str, Paraphrase | Undanced]]:
    for table in (_SHORTHAND, _DIRECTIONS, _TURNS, _STEPS, _LEGS, _BODY, _WHEN, _IDLE):
        for line in table.strip().splitlines():
            typed, _, meant = line.partition("=")
            paraphrase = Paraphrase(meant.strip().replace(";", ","))
            yield from ((spelling, paraphrase) for spelling in spellings_in(typed))
    for table, is_movement in ((_MANNERS, False), (_NOT_DANCED, True)):
        for line in table.strip().splitlines():
            yield from ((spelling, Undanced(is_movement)) for spelling in spellings_in(line))
