"""A briefing or an alert, as parts that the page, plain text and e-mail each lay out."""

import re
from typing import NamedTuple, TypedDict

from django.template.loader import render_to_string
from django.utils.translation import get_language, ngettext

from apps.dashboard import listing
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.signals import evidence, wording
from apps.dashboard.signals.finding import Signal


class Item(TypedDict):
    text: str
    note: str
    url: str | None


class Section(TypedDict):
    heading: str
    sentences: list[str]
    items: list[Item]


class Document(NamedTuple):
    title: str
    subtitle: str
    sections: list[Section]
    footer: str
    url: str

    def text(self) -> str:
        """Asterisks are WhatsApp's bold, and read as emphasis elsewhere."""
        blocks = [[_bold(self.title), self.subtitle]]
        for section in self.sections:
            lines = [_bold(section["heading"]), " ".join(section["sentences"])]
            for item in section["items"]:
                lines += [
                    f"- {item['text']}" + (f" ({item['note']})" if item["note"] else ""),
                    item["url"] or "",
                ]
            blocks.append(lines)
        blocks.append([self.footer, self.url])
        return "\n\n".join("\n".join(filter(None, block)) for block in blocks) + "\n"

    def html(self) -> str:
        return render_to_string("dashboard/letter.html", {"document": self, "language": get_language()})


def section(heading: str, sentences: list[str], items: list[Item] | None = None) -> Section:
    return {"heading": heading, "sentences": [text for text in sentences if text], "items": items or []}


def item(text: str, note: str = "", url: str | None = None) -> Item:
    return {"text": text, "note": note, "url": url}


def story(headline: listing.Row) -> Item:
    """`headline` is one of an Evidence's."""
    outlet, others = headline["media"], headline["copies"] - 1
    copies = others and ngettext("%s more copy", "%s more copies", others) % wording.number(others)
    linked = not headline["invented"] and re.match(r"https?://", headline["url"] or "", re.IGNORECASE)
    note = ", ".join(filter(None, [outlet and (outlet["name"] or outlet["host"]), copies]))
    return item(headline["title"], note, headline["url"] if linked else None)


def about(selection: HeadlineFilter, signal: Signal) -> Section:
    words, headlines = evidence.of(selection, signal)
    sentences = [wording.summary(signal), wording.rising(words)]
    return section(wording.title(signal), sentences, [story(headline) for headline in headlines])


def _bold(text: str) -> str:
    return f"*{text}*"
