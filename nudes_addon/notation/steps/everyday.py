"""The everyday English and the shorthand of a lesson plan, and what each is in ballet's terms.

The words `the` and `your` are left out of all that is typed, and so are not written here.
"""

from collections.abc import Iterator
from typing import NamedTuple


class Paraphrase(NamedTuple):
    """Words that stand for others. With none, they add nothing."""

    words: str


class Undanced(NamedTuple):
    """Words that are understood, but that the figure does nothing for."""

    is_movement: bool


# On each line, the words before `=` stand for those after it.
_PARAPHRASES = """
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
    grand batt, gb, grand bat, grand bats = grand battement
    petit batt, petit bat, petit bats = petit battement
    en croisé, to croisé, épaulement croisé = croisé
    en effacé, épaulement effacé = effacé
    en écarté = écarté
    turn en face, turn to front, face front again, to en face, square = en face
    head inclined to right, head inclined to left = head inclined
    head inclined right, head inclined left = head inclined
    one tour, 1 tour = single pirouette
    two tours, 2 tours = double pirouette
    three tours, 3 tours = triple pirouette
    tour, tours = pirouette
    double tour = double tour en l'air
    slow turn, turn slowly = promenade
    turn around, turn round, turn around yourself, turn on spot = bourrée en tournant sur place
    grand rond de jambe en l'air, grand rond de jambe jeté = grand rond de jambe
    grand rond, grand rond de jambe = grand rond de jambe
    demi rond de jambe en l'air, demi grand rond de jambe = demi rond de jambe
    demi grand rond, demi rond, demi rond de jambe = demi rond de jambe
    temps sauté, temps levé sauté, bounce, spring, little jump, small jump = sauté
    pas échappé = échappé
    pas glissade = glissade
    pas chassé = chassé
    pas de bourrée couru, pas suivi = bourrée
    pas tombé = tombé
    entrechat royal, changement royal = royale
    changement de pied, change feet, change of feet = changement
    with change of feet, with changing feet, changing foot = changé
    battement soutenu = tendu en fondu, sous-sus
    pointe tendue, pointed, point foot, point toe, point toes, slide foot, slide out = tendu
    slide right foot, point right foot, point right toe = tendu right foot
    slide left foot, point left foot, point left toe = tendu left foot
    lower to pointe tendue, lower to tendu, lower through tendu = lower
    lower to point, lower to floor = lower
    tap, toe tap = battement piqué
    circle, circle it, circle leg, carry on round, carry round, carry it, rond to = carry
    open to side, open side, open to sides = unfold side
    open to front, open front = unfold devant
    open to back = unfold derrière
    open to second, open to 2nd, open to ii, open out, open through second = arms second
    up to knee, to knee, foot to knee, draw up, pick up = retiré
    to ankle, wrap, wrapped, at ankle = sur le cou-de-pied
    on tiptoe, on tip toe, on toes, on balls of feet, on ball of foot, on half pointe = on relevé
    onto tiptoe, onto toes, onto balls of feet, to tiptoe, onto demi pointe, up on toes = on relevé
    tiptoe, tip toe, tippy toe = rise
    feet together, close feet, bring feet together, heels together = close first
    turn out, turnout, open feet, turned out =
    bend, bend knee, bend supporting knee, melt = plié
    bend forward, fold forward, forward bend, bend front, bend down, reach forward = cambré devant
    bend back, bend backward, arch back, arch = cambré derrière
    bend side, bend to side, bend sideways, side stretch, stretch to side = cambré side
    bend to right, bend right = cambré side right
    bend to left, bend left = cambré side left
    roll up, roll back up, come back up, stand tall, stand up tall, up again, straighten up = stretch
    march, marching = walk
    step to other side, step other side = step sideways other leg
    step together, step close = step sideways, close
    step onto, step into, step up = step to
    raise arms, lift arms, raise both arms, lift both arms, bring arms, take arms, both arms = arms
    carry arms, arms go, arms come, arms move, arms rise, arms lift = arms
    outside arm, working arm = arms
    lower arms to, arms lower to, lower arm to, lower both arms to = arms to
    arms lower, lower both arms, drop arms = bras bas
    arms in preparation = arms third
    big pose, grande pose, arms in opposition, opposition = arms fourth
    with full port de bras, with usual port de bras, with basic port de bras, with arms only =
    both hands on, two hands on = facing the barre
    in corner, in back corner, from back corner, from corner to corner, down diagonal = en diagonale
    closing second in, closing last in, closing third in, closing fourth in = closing last in
    last in plié, last one in plié, last closing in plié = closing last in plié
    close in front, closing in front = close front
    and a, a rest, a pause = and
    lower to flat, lower down to flat = lower
    ready for other side, ready to repeat, ready for second side, ready for left, ready =
    on introduction, on intro, on music, with music, to music, on chord, on last chord =
    each time, every time, each one, ones, one more, at same time, together, simultaneously =
    place, placing, put, bring, draw, drawing, keep, keeping, let, so, now, next, finally, just =
    it, this, that, is, are, be, by, as, also, only, still, about, round, around, off, away =
    en, au, de, du, le, la, sur, avec, et, pas =
    weight, body, toe, heel, knee, floor, way, room, class, dancer, we, you, simple step =
    working, supporting, standing, free, back foot, front foot, back leg, front leg, other arm =
"""
_MANNERS = """
    soft, sharp, light, strong, smooth, gentle, neat, clean, tall, long, nice, good, easy, careful
    controlled, sustained, staccato, legato, accent, accented, accent in, accent out, accent up
    accent down, accent front, accent back, breathe, breath, smile, spot, spotting, pull up, very
    well, really, tight, even, steady, quiet, bouncy, bright, no arms, without arms, if possible
    optional"""
_NOT_DANCED = """
    holding skirt, holding skirts, hands holding skirt, hold skirt, hands on skirt, clap, wave
    run off, exit, walk off, run off stage, run around, hands on shoulders, blow a kiss, nod"""


def everyday_words() -> Iterator[tuple[str, Paraphrase | Undanced]]:
    for line in _PARAPHRASES.strip().splitlines():
        typed, _, meant = line.partition("=")
        for spelling in typed.strip().split(", "):
            yield spelling, Paraphrase(meant.strip())
    for table, is_movement in ((_MANNERS, False), (_NOT_DANCED, True)):
        for line in table.strip().splitlines():
            for spelling in line.strip().split(", "):
                yield spelling, Undanced(is_movement)
