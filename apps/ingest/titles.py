"""Tidying and comparing the text of headlines."""

import html
import re
import unicodedata

# Colour codes and control characters, which PostgreSQL or a page would choke on, and invisible marks.
CONTROLS = re.compile("\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
PUNCTUATION = re.compile(r"""[\s!"#&'()*,./:;?@\[\]_`|\-\u2010-\u2027\xab\xbb]+""")
ENTITY = re.compile(r"&(?:amp;)*(amp|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|#\d{1,7}|#x[\da-fA-F]{1,6});")
ELLIPSES = ("...", "\N{HORIZONTAL ELLIPSIS}")


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(CONTROLS.sub("", text).split()))


def unescape(text: str) -> str:
    """Feeds and scrapers leave entities in, even escaped twice. "R&D" and "&copy" stay as typed."""
    return ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)


def fold(title: str) -> str:
    """What two printings of a title share: its words and symbols, without case or punctuation."""
    return PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", title).casefold()).strip()


def strip_outlet(title: str, outlet: str) -> str:
    """Take off the " - Outlet" that Google News adds. Both parts may hold dashes of their own."""
    return clean(title).removesuffix(f" - {clean(outlet)}")


def is_cut(title: str) -> bool:
    return title.endswith(ELLIPSES)


def completes(cut: str, full: str) -> bool:
    """Whether `full` is the title of which `cut` is the cut-off start."""
    return is_cut(cut) and not is_cut(full) and fold(full).startswith(fold(cut))
