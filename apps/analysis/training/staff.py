"""Staff's labels, for the commands that otherwise need no database."""

from apps.analysis.models import LabelSet
from apps.analysis.training.examples import Example
from newsmonitor import database
from newsmonitor.errors import UserError


def read_staff(slug: str | None, *, held_out: bool) -> list[Example]:
    """Those kept for scoring, or the rest. The database is let go before any long work begins."""
    from apps.analysis.learning.examples import staff_examples

    with database.ready():
        slugs = sorted(LabelSet.objects.values_list("slug", flat=True))
        if slug and slug not in slugs:
            raise UserError(f"There is no label set '{slug}'. Choose from: {', '.join(slugs)}.")
        examples = staff_examples(slug, held_out=held_out)
    if not examples:
        use = "is kept for scoring" if held_out else "can be trained on"
        raise UserError(f"No headline that staff have labelled {use} yet. Label more in the review queue.")
    return examples
