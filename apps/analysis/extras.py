"""What only the `train` extra installs."""

from importlib.util import find_spec

from newsmonitor.errors import UserError

INSTALL = "In the project's folder: pip install '.[train]'"


def missing(*modules: str) -> list[str]:
    return [name for name in modules if not find_spec(name)]


def require(purpose: str, *modules: str) -> None:
    if absent := missing(*modules):
        raise UserError(f"{purpose} needs {absent[0]}. {INSTALL}")
