import dataclasses
import errno
import io
import json
import multiprocessing
import os
import pickle
import random
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from core import pipeline
from core.errors import InputError
from core.project.sources import Source
from core.results import Results
from core.storage import project_file
from core.storage.code_version import code_version
from core.storage.project_file import load_project, save_project
from tests.core.storage.saving import save_until_killed
from tests.plans import small_study
from tests.tables import driven, make_panel, make_study


def assert_same(first, second):
    if dataclasses.is_dataclass(first):
        for field in dataclasses.fields(first):
            assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, tuple):
        for pair in zip(first, second, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_equal(first, second)


@pytest.fixture
def saved(tmp_path):
    save_project(tmp_path / "Проект 1.intake", small_study(), None)
    return tmp_path / "Проект 1.intake"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    change(entries)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)


def test_a_project_and_its_results_come_back_whole(tmp_path):
    y, x = driven(1, streams=3, periods=12)
    study = make_study(make_panel(y, x=x), max_lag=3)
    results = pipeline.run(study)
    save_project(tmp_path / "p.intake", study, results)
    back = load_project(tmp_path / "p.intake")
    assert_same(study, back.study)
    assert_same(results, back.results)


def test_a_kill_at_any_point_of_a_save_leaves_the_old_or_the_new_project(saved):
    """The process is killed just before each of its calls on a file, one after another."""
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    if sys.platform == "linux":
        context.set_forkserver_preload(["tests.core.storage.saving", "pytest"])
    old, new = saved.read_bytes(), small_study(names=("New", "Newer"))
    outcomes, finished = [], False
    while not finished:
        saved.write_bytes(old)
        process = context.Process(target=save_until_killed, args=(saved, new, len(outcomes)))
        process.start()
        process.join()
        finished = process.exitcode == 0
        outcomes.append(load_project(saved).study.panel.streams)
    assert len(outcomes) > 15
    assert set(outcomes[:-1]) == {("Law", "Art"), ("New", "Newer")}
    assert outcomes[-1] == ("New", "Newer")


@pytest.mark.parametrize("room", [0, 10, 200, 500, 900])
def test_a_full_disk_leaves_the_old_project(saved, monkeypatch, room):
    class Cramped(io.FileIO):
        def write(self, content):
            if self.tell() >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return super().write(bytes(content)[: room - self.tell()])

    old = saved.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", lambda path, mode: io.BufferedWriter(Cramped(path, mode), 64))
        with pytest.raises(InputError, match="the disk is full"):
            save_project(saved, small_study(names=("New", "Newer")), None)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [old]


def test_a_newer_project_is_refused_and_left_alone(saved):
    rewrite(saved, lambda entries: entries.update({"project.json": json.dumps({"format": 99})}))
    before = saved.read_bytes()
    with pytest.raises(InputError, match="newer Intake Planner"):
        load_project(saved)
    assert saved.read_bytes() == before


def test_damage_is_refused_or_harmless(saved):
    whole, chance, refused = saved.read_bytes(), random.Random(0), 0
    for _ in range(150):
        place = chance.randrange(len(whole))
        rest = b"" if chance.random() < 0.3 else bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]
        saved.write_bytes(whole[:place] + rest)
        try:
            assert_same(load_project(saved).study, small_study())
        except InputError as error:
            refused += "left as it is" in str(error) or "limit" in str(error)
    assert refused > 100


def test_opening_a_project_runs_nothing_from_it(saved, tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    array = io.BytesIO()
    np.save(array, np.array([Payload()]), allow_pickle=True)
    for content in (array.getvalue(), pickle.dumps(Payload())):
        rewrite(saved, lambda entries, content=content: entries.update({"arrays/0.npy": content}))
        with pytest.raises(InputError, match="damaged"):
            load_project(saved)
    assert not (tmp_path / "ran").exists()


def test_a_project_that_unpacks_hugely_is_refused(saved, monkeypatch):
    monkeypatch.setattr(project_file, "MOST_BYTES", 10**6)
    rewrite(saved, lambda entries: entries.update({"arrays/0.npy": bytes(2 * 10**6)}))
    with pytest.raises(InputError, match="the limit"):
        load_project(saved)


@pytest.mark.parametrize("damage", ["other code", "renamed field", "cut short"])
def test_results_that_cannot_be_used_are_dropped_and_the_project_opens(saved, monkeypatch, damage):
    assert not load_project(saved).outdated
    save_project(saved, small_study(), Results("f", (), "baseline"))
    assert load_project(saved).results.fingerprint == "f"
    name = f"results-{code_version()}.json"
    if damage == "other code":
        monkeypatch.setattr(project_file, "code_version", lambda: "next")
    else:
        text = '{"results": {"print": "f"}}' if damage == "renamed field" else '{"res'
        rewrite(saved, lambda entries: entries.update({name: text}))
    back = load_project(saved)
    assert (back.results, back.outdated) == (None, True)
    assert_same(back.study, small_study())


def test_the_version_of_results_follows_the_code_and_not_its_place(tmp_path):
    for name, code in (("a", "x = 1"), ("b", "x = 1"), ("c", "x = 2")):
        (tmp_path / name / "__pycache__").mkdir(parents=True)
        (tmp_path / name / "__pycache__" / "model.pyc").write_text(name)
        (tmp_path / name / "model.py").write_text(code)
    a, b, c = (code_version(tmp_path / name) for name in "abc")
    assert a == b != c


@pytest.mark.parametrize(
    ("number", "cause"),
    [(errno.EACCES, "locked"), (errno.ENOENT, "not connected"), (errno.EIO, "network")],
)
def test_a_file_out_of_reach_is_not_called_damaged(saved, monkeypatch, number, cause):
    def fail(path):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(Path, "read_bytes", fail)
    with pytest.raises(InputError, match=cause):
        load_project(saved)


def test_a_source_is_also_looked_for_beside_the_project(tmp_path):
    study = small_study()
    study = study.deciding(study.project.but(sources=[Source(path="/old/Intake.xlsx")]))
    files = project_file.source_files(study, tmp_path / "a.intake")
    assert files == (Path("/old/Intake.xlsx"), tmp_path / "Intake.xlsx")
