"""Names that would mean something else in a path, a data path, Python or a shell."""

ODD_WORDS = ["../../out", "a\"].b[open('ran','w')]\\", "$(touch${IFS}ran);{0}%s", "Zoë舞" * 20]


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
