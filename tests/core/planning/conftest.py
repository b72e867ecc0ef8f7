from functools import partial

import pytest

from tests.core.planning.test_office_sheets import FEES, INTAKE
from tests.offices import opened, write_xlsx


@pytest.fixture
def office(tmp_path):
    """Reads these sheets beside the usual intake."""

    def read(**sheets):
        return opened(write_xlsx(tmp_path / "office.xlsx", {"Intake": INTAKE} | sheets)).study

    return read


@pytest.fixture
def priced_office(office):
    return partial(office, Fees=FEES)
