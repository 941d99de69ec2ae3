class UserError(Exception):
    """A fault the user can mend. Commands print its message as one line, with no traceback."""


def first_line(error: object) -> str:
    return str(error).strip().partition("\n")[0]
