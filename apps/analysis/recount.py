"""Bringing some headlines' tags, facts and counts up to date, inside the caller's transaction."""

from collections.abc import Collection
from typing import Any

from django.db import connection, transaction

from apps.analysis.models import NATION, SENTIMENT, Basis, Count, Sentiment
from apps.analysis.wordsearch import words_sql
from apps.ingest.models import Credibility, Headline, Membership

# A name in the title comes before staff's word, and that before the outlet's region. Once staff
# have listed a headline's provinces, every tag outside their list is marked as removed.
RETAG = """
WITH reasons AS (
    SELECT headline_id, province_id, regency_id, id AS entity_id, 'named' AS basis, 1 AS rank, start
    FROM analysis_entity WHERE headline_id = ANY(%(ids)s) AND province_id IS NOT NULL
    UNION ALL
    SELECT headline_id, unnest(staff_provinces), NULL, NULL, 'staff', 2, 0
    FROM analysis_placement WHERE headline_id = ANY(%(ids)s)
    UNION ALL
    SELECT h.id, m.province_id, NULL, NULL, 'outlet', 3, 0
    FROM ingest_headline h JOIN ingest_media m ON m.id = h.media_id
    WHERE h.id = ANY(%(ids)s) AND m.province_id IS NOT NULL AND NOT EXISTS (
        SELECT FROM analysis_entity e
        WHERE e.headline_id = h.id AND (e.kind = 'PLACE' OR e.province_id IS NOT NULL)
    )
), tags AS (
    INSERT INTO analysis_provincetag (headline_id, province_id, regency_id, entity_id, basis, removed)
    SELECT DISTINCT ON (headline_id, province_id) headline_id, province_id, regency_id, entity_id, basis,
        coalesce(province_id <> ALL(p.staff_provinces), false)
    FROM reasons LEFT JOIN analysis_placement p USING (headline_id)
    ORDER BY headline_id, province_id, rank, regency_id IS NULL, start
    ON CONFLICT (headline_id, province_id) DO UPDATE SET regency_id = excluded.regency_id,
        entity_id = excluded.entity_id, basis = excluded.basis, removed = excluded.removed
    RETURNING id
)
DELETE FROM analysis_provincetag WHERE headline_id = ANY(%(ids)s) AND id NOT IN (SELECT id FROM tags)
"""

SHARED = 'monitor_id, day, basis, "foreign", credibility, language'
COUNTED = f"headline_id, {SHARED}, sentiment, tags, labels"

# Counts move by the difference between old facts and new, in a fixed order so that two writers
# cannot deadlock.
RECOUNT = f"""
WITH gone AS (
    DELETE FROM analysis_fact WHERE headline_id = ANY(%(ids)s) RETURNING {COUNTED}, -1 AS n
), made AS (
    INSERT INTO analysis_fact ({COUNTED}, media_id, story, regencies, words, topic_id, sketch, updated_at)
    SELECT h.id, m.monitor_id, h.published_on, placed.basis, p."foreign" IS TRUE AND placed.basis = 0,
        coalesce(outlet.credibility, %(unknown)s), h.language, tone."values"[1], placed.tags,
        ARRAY(
            SELECT l.set_id || ':' || unnest(l."values")
            FROM analysis_labelset_monitors asked
            JOIN analysis_label l ON l.headline_id = h.id AND l.set_id = asked.labelset_id
            WHERE asked.monitor_id = m.monitor_id AND l.set_id <> %(sentiment)s
        ),
        h.media_id, h.story,
        ARRAY(
            SELECT DISTINCT regency_id FROM analysis_entity e
            WHERE e.headline_id = h.id AND e.province_id = ANY(placed.provinces) AND regency_id IS NOT NULL
        ),
        {words_sql("h.title")}, sorted.topic, sketched.bits::varbit, clock_timestamp()
    FROM ingest_headline h
    JOIN ingest_membership m ON m.headline_id = h.id AND NOT m.off_topic
    JOIN analysis_label tone ON tone.headline_id = h.id AND tone.set_id = %(sentiment)s
    LEFT JOIN ingest_media outlet ON outlet.id = h.media_id
    LEFT JOIN analysis_placement p ON p.headline_id = h.id
    LEFT JOIN unnest(%(sketched)s::bigint[], %(sketches)s::text[]) sketched (headline, bits)
        ON sketched.headline = h.id
    LEFT JOIN unnest(%(sorted)s::bigint[], %(monitors)s::bigint[], %(topics)s::bigint[])
        sorted (headline, monitor, topic) ON sorted.headline = h.id AND sorted.monitor = m.monitor_id
    CROSS JOIN LATERAL (
        SELECT array_agg(province_id) AS provinces,
            coalesce(array_agg(province_id || ':' || basis ORDER BY province_id), '{{}}') AS tags,
            coalesce(bit_or(1 << array_position(%(bases)s, basis::text) - 1), 0) AS basis
        FROM analysis_provincetag t WHERE t.headline_id = h.id AND NOT removed
    ) placed
    WHERE h.id = ANY(%(ids)s) AND m.headline_id = ANY(%(ids)s) AND tone.headline_id = ANY(%(ids)s)
        AND tone."values" IS NOT NULL
    RETURNING {COUNTED}, 1 AS n
), departed AS (
    INSERT INTO analysis_departure (headline_id, monitor_id, updated_at)
    SELECT *, clock_timestamp()
    FROM (SELECT headline_id, monitor_id FROM gone EXCEPT SELECT headline_id, monitor_id FROM made) lost
), returned AS (
    DELETE FROM analysis_departure
    WHERE headline_id = ANY(%(ids)s)
        AND (headline_id, monitor_id) IN (SELECT headline_id, monitor_id FROM made)
)
INSERT INTO analysis_count AS total (label, grain, province, {SHARED}, {", ".join(Sentiment.values)})
SELECT label, grain, place.province, monitor_id, date_trunc(grain, day::timestamp)::date,
    place.basis, "foreign", level, language,
    {", ".join(f"sum(n * (sentiment = '{tone}')::int)" for tone in Sentiment.values)}
FROM (TABLE gone UNION ALL TABLE made) change,
    LATERAL (
        SELECT %(nation)s, change.basis
        UNION ALL
        SELECT split_part(tag, ':', 1), 1 << array_position(%(bases)s, split_part(tag, ':', 2)) - 1
        FROM unnest(tags) tag
    ) place (province, basis),
    unnest(array_append(labels, '')) label,
    unnest(ARRAY[credibility, '']) level,
    unnest(%(grains)s::text[]) grain
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
HAVING {" OR ".join(f"sum(n) FILTER (WHERE sentiment = '{tone}') <> 0" for tone in Sentiment.values)}
ORDER BY 1, 2, 3, 4, 5, 6, 7, 8, 9
ON CONFLICT ON CONSTRAINT count_once DO UPDATE
SET {", ".join(f"{tone} = total.{tone} + excluded.{tone}" for tone in Sentiment.values)}
"""


def recount(ids: Collection[int]) -> None:
    """The caller holds these headlines' row locks."""
    from apps.analysis.topics import joining  # It needs numpy, which most commands never load.

    sketches, topics = joining.sketches(ids), joining.topics(ids)
    parameters: dict[str, Any] = {
        "sketched": list(sketches),
        "sketches": list(sketches.values()),
        "sorted": [headline for headline, _ in topics],
        "monitors": [monitor for _, monitor in topics],
        "topics": list(topics.values()),
        "ids": list(ids),
        "nation": NATION,
        "sentiment": SENTIMENT,
        "unknown": Credibility.UNKNOWN.value,
        "bases": Basis.values,
        "grains": Count.Grain.values,
    }
    with connection.cursor() as cursor:
        cursor.execute(RETAG, parameters)
        cursor.execute(RECOUNT, parameters)


def hold(ids: Collection[int]) -> list[int]:
    """Lock those of the headlines that exist, in a fixed order, until the transaction ends."""
    rows = Headline.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True)
    return list(rows.values_list("pk", flat=True))


@transaction.atomic
def forget(ids: Collection[int]) -> None:
    """Delete headlines, and take them out of the counts."""
    held = hold([*ids, *Headline.objects.filter(merged_into__in=ids).values_list("pk", flat=True)])
    Membership.objects.filter(headline__in=held).delete()
    recount(held)
    Headline.objects.filter(pk__in=held).delete()
