from apps.geo import gazetteer
from apps.geo.models import Province, Regency


def seed(**kwargs: object) -> None:
    """Copy the gazetteer's provinces and regencies into the tables that others refer to."""
    Province.objects.bulk_create(
        [Province(code=p.code, name=p.name) for p in gazetteer.provinces().values()],
        update_conflicts=True,
        unique_fields=["code"],
        update_fields=["name"],
    )
    Regency.objects.bulk_create(
        [Regency(code=r.code, name=r.name, province_id=r.province) for r in gazetteer.regencies().values()],
        update_conflicts=True,
        unique_fields=["code"],
        update_fields=["name", "province"],
    )
