from datetime import timedelta

import pytest

from tests.dashboard.api.conftest import api, viewer  # noqa: F401
from tests.factories import DAY, collected, monitor


@pytest.fixture
def quiet(db):
    """A public monitor with no news in the eight weeks before DAY, nor in the two from it."""
    collected("dengue", DAY - timedelta(56), DAY + timedelta(13))
    return monitor("dengue", name="Dengue", public=True)
