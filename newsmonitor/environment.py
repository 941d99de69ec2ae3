"""Reading NEWSMONITOR_* variables, so that a wrong one is named at start."""

import math
import os
import re
from collections.abc import Callable
from difflib import get_close_matches
from email.utils import parseaddr
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote, urlsplit

import environ

from newsmonitor.errors import UserError

PREFIX = "NEWSMONITOR_"
_known = {f"{PREFIX}HOME"}


def setting[T](name: str, default: T, parse: Callable[[str], T] | None = None) -> T:
    """The variable's value, read by one of the parsers below. Each one's docstring says what it takes."""
    variable = name if name == "DATABASE_URL" else PREFIX + name
    _known.add(variable)
    text: Any = os.environ.get(variable, "").strip()
    if not text:
        return default
    try:
        return parse(text) if parse else text
    except KeyError, ValueError:
        # The value is left out, since it may hold a password.
        raise UserError(f"{variable} must be {parse.__doc__}") from None


def misspelt() -> list[str]:
    """A line for each variable that looks like ours and is not."""
    return [
        f"{name} is not a setting. The nearest is {get_close_matches(name, _known, 1, 0)[0]}."
        for name in sorted(os.environ.keys() - _known)
        if name.startswith(PREFIX)
    ]


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def flag(text: str) -> bool:
    """1 or 0."""
    words = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
        ("0", "false", "no", "off"), False
    )
    return words[text.lower()]


def count(text: str) -> int:
    """a whole number from 1."""
    _require(int(text) >= 1)
    return int(text)


def seconds(text: str) -> float:
    """a number of seconds, 0 or more."""
    _require(0 <= float(text) < math.inf)
    return float(text)


def rate(text: str) -> str:
    """a rate such as 600/min."""
    _require(re.fullmatch(r"[1-9]\d*/(s|sec|second|m|min|minute|h|hour|d|day)", text))
    return text


def language(text: str) -> str:
    """id or en."""
    _require(text in {"id", "en"})
    return text


def url(text: str) -> str:
    """an address that starts with http:// or https://."""
    parts = urlsplit(text)
    _require(parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0)
    return text.rstrip("/")


def origin(text: str) -> str:
    """an address with no path, such as https://news.example.org."""
    _require(not any(urlsplit(url(text))[2:]))
    return url(text)


def names(text: str) -> list[str]:
    """host names with commas between them, and no scheme."""
    _require("/" not in text)
    return text.replace(",", " ").split()


def address(text: str) -> str:
    """an IP address."""
    return str(ip_address(text))


def sender(text: str) -> str:
    """an e-mail address."""
    _require("@" in parseaddr(text)[1] and "\n" not in text)
    return text


def database_url(text: str) -> dict[str, Any]:
    """like postgres://USER:PASSWORD@HOST:5432/NAME, with the password percent-encoded."""
    parts = urlsplit(text)
    _require(parts.scheme in {"postgres", "postgresql"} and parts.port != 0 and not parts.fragment)
    _require(parts.path.strip("/") and "@" not in parts.path + parts.query)
    return environ.Env.db_url_config(text)


def smtp_url(text: str) -> dict[str, Any]:
    """like smtp+tls://USER:PASSWORD@HOST:587; smtp+ssl:// and smtp:// also work."""
    parts = urlsplit(text)
    _require(parts.hostname and parts.scheme in {"smtp", "smtp+tls", "smtp+ssl"})
    return {
        "host": parts.hostname,
        "port": parts.port,  # Without one, Django takes the usual port.
        "username": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "use_tls": parts.scheme == "smtp+tls",
        "use_ssl": parts.scheme == "smtp+ssl",
    }
