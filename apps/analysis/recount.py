"""Bringing some headlines' tags, facts and counts up to date, inside the caller's transaction."""

from collections.abc import Collection

from django.db import connection, transaction

from apps.analysis.models import NATION, SENTIMENT, Basis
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

SHARED = 'province, sentiment, credibility, basis, "foreign"'

# Counts move by the difference between old facts and new, in a fixed order so that two writers
# cannot deadlock.
RECOUNT = f"""
WITH gone AS (
    DELETE FROM analysis_fact WHERE headline_id = ANY(%(ids)s) RETURNING monitor_id, day, {SHARED}, -1 AS n
), made AS (
    INSERT INTO analysis_fact
        (monitor_id, day, {SHARED}, headline_id, media_id, story, regencies, labels, updated_at)
    SELECT m.monitor_id, h.published_on, coalesce(place.province_id, %(nation)s), tone."values"[1],
        coalesce(outlet.credibility, %(unknown)s), place.basis, p."foreign" IS TRUE AND place.basis = 0,
        h.id, h.media_id, h.story,
        ARRAY(
            SELECT DISTINCT regency_id FROM analysis_entity e
            WHERE e.headline_id = h.id AND e.province_id = place.province_id AND regency_id IS NOT NULL
        ),
        ARRAY(
            SELECT l.set_id || ':' || unnest(l."values")
            FROM analysis_labelset_monitors asked
            JOIN analysis_label l ON l.headline_id = h.id AND l.set_id = asked.labelset_id
            WHERE asked.monitor_id = m.monitor_id AND l.set_id <> %(sentiment)s
        ),
        clock_timestamp()
    FROM ingest_headline h
    JOIN ingest_membership m ON m.headline_id = h.id AND NOT m.off_topic
    JOIN analysis_label tone ON tone.headline_id = h.id AND tone.set_id = %(sentiment)s
    LEFT JOIN ingest_media outlet ON outlet.id = h.media_id
    LEFT JOIN analysis_placement p ON p.headline_id = h.id
    CROSS JOIN LATERAL (
        SELECT province_id, coalesce(bit_or(1 << array_position(%(bases)s, basis::text) - 1), 0) AS basis
        FROM analysis_provincetag t WHERE t.headline_id = h.id AND NOT removed
        GROUP BY ROLLUP (province_id)
    ) place
    WHERE h.id = ANY(%(ids)s) AND tone."values" IS NOT NULL
    RETURNING monitor_id, day, {SHARED}, 1 AS n
)
INSERT INTO analysis_count AS total (monitor_id, grain, day, {SHARED}, n)
SELECT monitor_id, grain, date_trunc(grain, day::timestamp)::date, {SHARED}, sum(n)
FROM (TABLE gone UNION ALL TABLE made) changes, unnest(ARRAY['day', 'month']) grain
GROUP BY 1, 2, 3, {SHARED} HAVING sum(n) <> 0
ORDER BY 1, 2, 3, {SHARED}
ON CONFLICT ON CONSTRAINT count_once DO UPDATE SET n = total.n + excluded.n
"""


def recount(ids: Collection[int]) -> None:
    """The caller holds these headlines' row locks."""
    parameters = {
        "ids": list(ids),
        "nation": NATION,
        "sentiment": SENTIMENT,
        "unknown": Credibility.UNKNOWN.value,
        "bases": Basis.values,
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
