"""Lines to add after support.ARM, the line at fault among them, and what the message must say."""

from helpers.support import ARM

FIRST_LINE = ARM.count("\n") + 1
_FORK = "".join(f"subroutine s{i}\ncall 0 1 s{i + 1}\ncall 0 1 s{i + 1}\nend\n" for i in range(60))

BAD = {
    "unknown part": ("linear 0 1 flex froe elbow 9", 0, "did you mean 'fore'"),
    "unknown joint": ("linear 0 1 flex fore elbwo 9", 0, "did you mean 'elbow'"),
    "unknown keyword": ("lenear 0 1 ground body", 0, "did you mean 'linear'"),
    "unknown action": ("linear 0 1 felx fore elbow 9", 0, "'flex'"),
    "wrong kind": ("linear 0 1 flex elbow fore 9", 0, "the joint 'elbow'"),
    "ambiguous": ("ellipsoid truck 1 1 1\nlinear 0 1 groell tru 1 1 1", 1, "'truck' or 'trunk'"),
    "ring": ("joint loop fore 0 0 0 trunk 0 0 0", 0, "closes a ring"),
    "attached ring": ("repeat 3 4 attach fore loop trunk 0 0 0", 0, "closes a ring"),
    "no size": ("figure other 1 ghost", 0, "'ghost' has no size"),
    "short size": ("ellipsoid egg 1 2\nrepeat 0 1 ground body", 0, "lacks `c`"),
    "cut off": ("linear 0 1 flex fore", 0, "the file ends"),
    "no frames": ("flex fore elbow 9", 0, "needs a distribution"),
    "decimal comma": ("linear 0 1 flex fore elbow 9,5", 0, "comma"),
    "division": ("variables 1 v\nrepeat 4 5 divide v 1 0", 1, "division by zero"),
    "unset": ("variables 1 v\nrepeat 0 1 flex v elbow 9", 1, "has it been SET"),
    "overflow": ("variables 1 v\nrepeat 0 1 set v 9\nrepeat 0 99 multiply v v v", 2, "limit"),
    "endless growth": ("repeat 0 999 groell fore 9 9 9", 0, "limit"),
    "endless calls": ("call 0 1 again\nsubroutine again\ncall 0 1 again\nend", 2, "nested"),
    "explosive calls": (f"call 0 1 s0\n{_FORK}subroutine s60\nend", None, "too much work"),
    "absurd frame": ("linear 0 99999999999 ground body", 0, "limit"),
    "long film": ("linear 0 900000 ground body", 0, "limit"),
    "absurd variable frame": ("variables 1 v\nrep 0 1 set v 1e9\nlin 0 v ground body", 2, "limit"),
    "no speed": ("speed 0", 0, "speed"),
    "empty view": ("view 50 60", 0, "VIEW"),
}
