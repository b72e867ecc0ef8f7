"""A saved layout beside a small workbook that has changed in one way."""

from core.importing.roles.choice import find_tables
from core.importing.roles.relayout import relayout
from core.project.sources import Source
from tests.core.importing.roles.test_small_books import BIRTHS, OTHER, WIDE, long, sheets_of


def saved(text, *changes):
    """Its source, with each table changed as given."""
    source = Source(path="book.xlsx")
    tables = list(find_tables(source, sheets_of(text)))
    for at, change in enumerate(changes):
        tables[at] = change(tables[at]) if callable(change) else tables[at].but(**change)
    return source.but(tables=tables)


def after(source, text):
    return relayout(source, sheets_of(text)).tables


def year(name, more=0, heads="Enrolled,Applicants"):
    return f"{name}=Programme,{heads}/Law,{51 + more},90/Art,{33 + more},70"


def test_a_renamed_sheet_keeps_its_choices_beside_sheets_that_go_by_their_names():
    forms = f"Full-time={WIDE}|Part-time={OTHER}"
    source = saved(f"{forms}|Old={BIRTHS}", {}, {}, {"role": "unrelated", "caption": ""})
    assert after(source, f"{forms}|New={BIRTHS}")[2].role == "unrelated"


def test_a_sheet_that_goes_by_its_name_is_not_taken_for_another():
    source = saved(f"Full-time={WIDE}|Part-time={OTHER}")
    tables = after(source, f"Full-time={WIDE}|Evening={OTHER}")
    assert [table.caption for table in tables] == ["Full-time", "Evening"]


def test_a_row_stays_left_out_after_it_has_moved():
    (sheet,) = sheets_of(WIDE)
    edit = sheet.edit(2, 1, "").but(column=None, was="")
    moved = sheets_of(WIDE.replace("/Law", "/Music,1,2,3,4/Law"))
    (found,) = relayout(saved(WIDE).but(edits=[edit]), moved).edits
    assert (found.row, found.column) == (3, None)


def test_counts_on_an_older_projects_sheet_of_inputs_stay_counts():
    source = saved(f"{WIDE}|Old={BIRTHS}", {}, {"bottom": 0, "top": 0, "body": 0, "role": "inputs"})
    (counts, inputs) = source.tables
    inputs = inputs.but(columns=[inputs.columns[0].but(name="Item")], confirmed=True)
    tables = after(source.but(tables=[counts, inputs]), f"{WIDE}|Old={BIRTHS}")
    assert [table.role for table in tables] == ["counts", "factors"]


def test_a_new_year_is_read_as_the_years_in_use():
    years = f"{year('2020')}|{year('2021', 4)}"
    source = saved(years, lambda table: table.with_role("ignore", 2), {"role": "unrelated"})
    new = after(source, f"{years}|{year('2022', 9)}")[2]
    assert (new.role, new.caption, new.columns[2].role) == ("counts", "2022", "ignore")


def test_a_new_year_that_its_title_names_is_read_as_the_others():
    def titled(name, when, more):
        return year(name, more).replace("=", f"=Intake {when}//")

    years = f"{titled('A', 2020, 0)}|{titled('B', 2021, 4)}"
    source = saved(years, *[lambda table: table.with_role("ignore", 2)] * 2)
    new = after(source, f"{years}|{titled('C', 2022, 9)}")[2]
    assert (new.caption, new.columns[2].role) == ("2022", "ignore")


def test_a_copy_of_the_only_table_is_not_read_as_more_counts():
    source = saved(f"Data={WIDE}", {"caption": "Data"})
    assert [t.role for t in after(source, f"Data={WIDE}|Data (2)={WIDE}")] == ["counts", "view"]


def test_a_nameless_copy_is_not_read_as_one_more_campus():
    source = saved(f"Data={WIDE}", {"caption": "North", "caption_is": "breakdown"})
    assert [t.role for t in after(source, f"Data={WIDE}|Data (2)={WIDE}")] == ["counts", "view"]


def test_a_table_that_has_gained_its_years_is_guessed_anew():
    source = saved(f"{WIDE}|Births,Deaths/900,800/950,810")
    later = "Year,Births,Deaths/2019,900,800/2020,950,810/2021,930,805/2022,910,790"
    assert after(source, f"{WIDE}|{later}")[1].role == "factors"


def test_a_table_with_no_years_keeps_the_role_that_the_user_gave_it():
    text = f"{WIDE}|Name,Desks/Hall,5/Lab,7"
    table = after(saved(text, {}, {"role": "view", "confirmed": True}), text)[1]
    assert (table.role, table.confirmed) == ("view", True)


def test_a_table_in_use_keeps_its_choices_when_it_gains_its_years():
    source = saved(year("Data"), lambda table: table.but(role="counts").with_role("ignore", 2))
    later = "Data=Programme,Enrolled,Applicants,Year/Law,5,9,2021/Law,6,8,2022/Art,3,7,2022"
    assert after(source, later)[0].columns[2].role == "ignore"


def test_two_tables_of_one_sheet_keep_their_choices_when_they_change_places():
    home, overseas = f"Home//{WIDE}", f"Overseas//{OTHER}"
    source = saved(f"{home}///{overseas}", {}, {"role": "view"})
    assert [table.role for table in after(source, f"{overseas}///{home}")] == ["view", "counts"]


def test_a_table_with_other_programmes_across_is_another_table():
    first = "Year,Law,Physics,History/2020,5,6,7/2021,8,9,3/2022,4,7,9"
    later = first.replace("Law,Physics,History", "Music,Biology,Nursing")
    assert after(saved(first, {"name": "Ours"}), first)[0].name == "Ours"
    assert after(saved(first, {"name": "Ours"}), later)[0].name != "Ours"


def test_a_saved_table_with_no_header_is_not_taken_for_any_table():
    source = saved(WIDE, {"body": 0, "name": "Ours"})
    assert after(source, long("Enrolled"))[0].name != "Ours"
