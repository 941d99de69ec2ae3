class UserError(Exception):
    """A fault the user can mend. Commands print its message as one line, with no traceback."""
