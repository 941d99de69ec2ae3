import pytest

from tests.dashboard.api.conftest import api, viewer
from tests.subjects import surveyed

__all__ = ["api", "viewer"]


@pytest.fixture
def topics(db):
    return surveyed()
