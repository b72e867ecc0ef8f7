import os

import pytest
from hypothesis import HealthCheck, settings

from core.forecasting import combination
from core.text.languages import ENGLISH, use_language

pytest.register_assert_rewrite("tests.habits", "tests.recorded")

# On Windows the offscreen platform has no fonts, so nothing there would have its real size.
if os.name != "nt":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def plain_blend():
    """The default forecast without its network, whose last digits differ between processors."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(combination, "_FOR_YEARS", {"pooled-trend": 0.7, "last-value": 0.3})
        yield


@pytest.fixture(autouse=True)
def english_again():
    """The language belongs to the process, so one test's must not reach the next."""
    yield
    use_language(ENGLISH)
