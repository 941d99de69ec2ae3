"""The province of a regional outlet, from the place in its host or its name."""

from apps.geo import gazetteer
from apps.geo.phrases import Words


def outlet_province(host: str, name: str) -> str | None:
    found = {
        phrase.entry.locations[0].province
        for text in (host, name)
        for phrase in Words(text).find(gazetteer.areas())
    }
    return found.pop() if len(found) == 1 else None
