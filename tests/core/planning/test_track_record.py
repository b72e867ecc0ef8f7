"""How well all students would have been forecast, where past counts allow that to be tested."""

import numpy as np
import pytest

from core import pipeline
from core.planning.track_record import students_verdict
from core.project.planning import Norms, PlanInputs, Planning
from tests.core.planning.test_basis import holding
from tests.tables import make_panel, make_study


@pytest.mark.parametrize(
    ("counted", "told"),
    [([], "untested"), ([6], "untested"), ([6, 7], "from 1 past year")],
)
def test_it_takes_counts_of_two_years(counted, told):
    roll = np.full((2, 8), np.nan)
    roll[:, counted] = 100
    planning = Planning(inputs=PlanInputs(norms=Norms(years=2)))
    panel = make_panel(np.full((2, 8), 50), 2019, Roll=roll)
    study = make_study(panel, planning, model="last-value", horizon=1, max_lag=1)
    study = holding(study, Roll="students")
    main = pipeline.run(study).main
    assert told in str(students_verdict(study, main.forecast, main.backtest))
