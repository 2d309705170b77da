import unicodedata

import pytest
from samples import (
    FIXTURES,
    PLAIN,
    RICH,
    convert_to_json,
    create_json,
    remove_extension,
    replace_once,
    write_file,
)

import agdr
from agdr_model.fields import FieldName

FIELDS = [field.value for field in FieldName]

OTHER_VALUES = {
    "id": "AgDR-0004",
    "timestamp": "2026-05-18T08:12:46Z",
    "trigger": "hook",
    "status": "proposed",
    "supersedes": "AgDR-0001",
    "optionsConsidered": create_json()["optionsConsidered"],
    "related": [{"rel": "see", "type": "url", "id": "a"}],
    "extensions": {"x.y": 1},
    **{name: ["Other"] for name in ("context", "consequences", "artifacts")},
}


@pytest.mark.parametrize("name", FIELDS[2:])
def test_a_change_to_any_of_the_17_fields_is_named(cli, name):
    value = convert_to_json(RICH) | {name: OTHER_VALUES.get(name, "Other")}
    run = cli("check", write_file("a.md", RICH), write_file("a.json", value), "--format", "json")
    assert run.status == 1
    assert {finding["field"].split("/")[1] for finding in run.findings if finding["severity"] == "error"} == {
        name
    }


def test_a_difference_has_both_lines_and_a_word_diff(cli):
    other = create_json(decision=replace_once(create_json()["decision"], "commits", "never commits"))
    assert cli("check", write_file("a.md", PLAIN), write_file("a.json", other)).out == (
        "a.md:23: error[field-differs] /decision differs from a.json:33: "
        "Chosen: Postgres, because a job then {+never+} commits with its order.\n"
        "1 checked, 1 failed; 1 error, 0 warnings\n"
    )


def replace_pros(*pros):
    first, second = create_json()["optionsConsidered"]
    return create_json(optionsConsidered=[first | {"pros": list(pros)}, second])


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (PLAIN, replace_once(PLAIN, "Postgres, because a", "_Postgres_, because\na")),
        (PLAIN, create_json(timestamp="2026-03-02T10:30:00.0+01:00")),
        (create_json(title="Café"), create_json(title=unicodedata.normalize("NFD", "Café"))),
        (PLAIN, create_json(context=[], related=[])),
        (PLAIN, create_json(decision=replace_once(create_json()["decision"], "Postgres", "**Postgres**"))),
        (PLAIN, replace_pros("Already in use, Transactional")),
    ],
    ids=["emphasis and wrapping", "offset", "accents", "empty list", "marks in JSON", "grouping"],
)
def test_presentation_is_ignored(left, right):
    files = [
        write_file(f"{n}.{'md' if isinstance(item, str) else 'json'}", item)
        for n, item in enumerate((left, right))
    ]
    assert agdr.check(*files).findings == []


@pytest.mark.parametrize(
    "other",
    [replace_pros("Already in use, Transactional"), create_json(title="**Queue** exports in Postgres")],
)
def test_between_two_json_files_marks_and_grouping_count(other):
    assert not agdr.check(write_file("a.json", create_json()), write_file("b.json", other)).ok


def test_content_on_one_side_is_a_warning():
    report = agdr.check(
        write_file("a.md", RICH), write_file("a.json", remove_extension(convert_to_json(RICH)))
    )
    assert report.ok
    assert [(finding.code, finding.line) for finding in report.findings][-1] == ("one-sided-content", 43)


def test_one_directory_pairs_its_own_files(cli):
    assert cli("check", FIXTURES / "agdr") == (0, "3 checked; 0 errors, 0 warnings\n", "")


def test_an_unpaired_record_is_an_error(cli, log):
    cli("convert", log, "-o", "json")
    assert cli("check", log, "json").status == 0
    min(log.iterdir()).unlink()
    assert cli("check", log, "json", "--format", "json").codes == ["unpaired-record"]


def test_a_missing_file_exits_2(cli):
    assert cli("check", write_file("a.md", PLAIN), "b.json").status == 2


def test_a_record_that_was_emptied_on_one_side_differs():
    write_file("a/queue.md", PLAIN)
    write_file("b/queue.md", "")
    assert not agdr.check("a", "b").ok
