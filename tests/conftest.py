from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from newsmonitor import database

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this just before it creates the test database."""
    with database.running():
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Real headlines and replies, which are kept outside the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(scope="session")
def browser():
    from newsmonitor.browser import chromium

    with chromium() as driver:
        yield driver


@pytest.fixture(autouse=True)
def scored_as_shipped(monkeypatch):
    """Which labels the public sees must not depend on the shipped model. A test may take some out."""
    from apps.analysis.learning import rarity
    from apps.analysis.seed import CONCERNS, STANCES

    scored = {"stance": list(STANCES), "concerns": list(CONCERNS)}
    monkeypatch.setattr(rarity, "scored_as_shipped", lambda slug: scored.get(slug, []))
    return scored
