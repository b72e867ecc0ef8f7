"""What one file shows, and what is put right in it, does not reach another."""

from core.importing.review import read_sources
from core.project.sources import Source


def problems(folder, *texts):
    paths = [folder / f"{n}.csv" for n in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text.replace("/", "\n"))
    return read_sources([Source(path=str(path)) for path in paths]).problems


def test_faults_are_mended_one_file_at_a_time(tmp_path):
    texts = (f"Year;Enrolled/{y};5/{y + 1};soon/{y + 2};7" for y in (2015, 2018))
    (problem,) = problems(tmp_path, *texts)
    assert [len(answer.source.edits) for answer in problem.answers] == [1]


def test_a_clash_between_files_is_not_put_down_to_a_sheet(tmp_path):
    (problem,) = problems(tmp_path, "Year;Enrolled/2019;5/2020;6", "Year;Enrolled/2020;7/2021;8")
    assert "comes twice" in str(problem.message)
    assert "--sheet" not in str(problem.option)


def test_each_file_has_its_own_decimal_mark(tmp_path):
    first = "Year;Enrolled;Score/2019;5;1,5/2020;6;2,5"
    (problem,) = problems(tmp_path, first, "Year;Unemployment rate/2019;1,234/2020;1,456")
    assert "may be in thousands" in str(problem.message)
