import pytest
from samples import (
    PLAIN,
    add_section,
    collect_errors,
    convert_to_json,
    get_extension,
    read_round_trip,
    replace_once,
)

import agdr

STATEMENT = convert_to_json(PLAIN)["yStatement"]
OPTIONS = convert_to_json(PLAIN)["optionsConsidered"]
BODY = PLAIN.partition("---\n\n")[2]


def test_a_heading_directly_under_the_y_statement_is_a_heading():
    value, _ = read_round_trip(replace_once(PLAIN, "a second.\n", "a second.\n## Context\n- Busy\n"))
    assert (value["yStatement"], value["context"]) == (STATEMENT, ["Busy"])


def test_nothing_is_read_from_a_code_fence():
    value, _ = read_round_trip("```\n# x\n## Decision\nstatus: proposed\n```\n\n## Context\n\nBusy\n")
    assert not {"title", "decision", "status"} & set(value)


def test_decision_drivers_are_not_the_decision():
    errors = collect_errors(agdr.convert, replace_once(PLAIN, "## Decision", "## Decision Drivers"))
    assert [(finding.code, finding.field) for finding in errors] == [("missing-field", "/decision")]


@pytest.mark.parametrize(
    "heading", ["## Options considered", "## OPTIONS", "## Alternatives Considered", "Options\n-------"]
)
def test_a_variant_heading_is_read_with_a_warning(heading):
    value, codes = read_round_trip(replace_once(PLAIN, "## Options Considered", heading))
    assert (value["optionsConsidered"], codes) == (OPTIONS, ["heading-variant"])


def test_a_heading_keeps_its_qualifier_as_content():
    value, codes = read_round_trip(PLAIN + "\n## Consequences (v2)\n\n- Slower\n")
    assert (value["consequences"], codes) == (["Slower"], ["heading-variant"])
    assert get_extension(value)["content"][0]["markdown"] == "(v2)"


def test_a_section_that_is_repeated_is_read_twice():
    value, codes = read_round_trip(add_section("## Context\n\n- One\n\n## Context\n\n- Two"))
    assert (value["context"], codes) == (["One", "Two"], ["duplicate-section"])


@pytest.mark.parametrize(
    "inserted_block", ["<!-- SPDX-License-Identifier: MIT -->", "> **Superseded** in May."]
)
@pytest.mark.parametrize("before", ["# Queue", "> In the context"])
def test_a_comment_or_banner_does_not_hide_the_opening(inserted_block, before):
    value, _ = read_round_trip(replace_once(PLAIN, before, f"{inserted_block}\n\n{before}"))
    assert (value["title"], value["yStatement"]) == ("Queue exports in Postgres", STATEMENT)
    assert [item["markdown"] for item in get_extension(value)["content"]] == [inserted_block]


@pytest.mark.parametrize(
    ("old", "new", "plain"),
    [(" facing", "\n> facing", " facing"), ("I decided", "we decided", None), ("to achieve", "for", None)],
)
def test_a_loose_y_statement_is_one_string_with_a_warning(old, new, plain):
    value, codes = read_round_trip(replace_once(PLAIN, old, new))
    assert (value["yStatement"], codes) == (STATEMENT.replace(old, plain or new), ["loose-y-statement"])


def test_the_only_quote_is_the_y_statement_unless_it_holds_metadata():
    assert (
        read_round_trip(replace_once(PLAIN, STATEMENT, "Jobs get lost."))[0]["yStatement"] == "Jobs get lost."
    )
    assert read_round_trip(replace_once(PLAIN, STATEMENT, "Status: executed"))[0]["missing"] == ["yStatement"]


def test_of_two_quotes_that_could_be_the_y_statement_neither_is_guessed():
    value, codes = read_round_trip(
        replace_once(PLAIN, STATEMENT, "Jobs get lost.\n\nText.\n\n> Or they do not.")
    )
    assert "yStatement" not in value
    assert "ambiguous" in codes


@pytest.mark.parametrize(
    ("text", "title", "identifier"),
    [
        ("# AgDR-0012 — Title\n", "AgDR-0012 — Title", "AgDR-0012"),
        ("# ADR-005: Title\n\n## Status\n\nAccepted\n", "Title", "AgDR-0005"),
        ("# 3. Title\n\n## Status\n\nAccepted\n", "Title", "AgDR-0003"),
    ],
)
def test_a_number_in_the_title_gives_the_id(text, title, identifier):
    value, _ = read_round_trip(text)
    assert (value["title"], value["id"]) == (title, identifier)


def test_the_file_name_gives_the_id_and_says_so():
    value, codes = read_round_trip(BODY, "AgDR-0031-queue.md")
    assert (value["id"], codes[0]) == ("AgDR-0031", "derived-value")


def test_each_block_of_a_list_section_is_a_string():
    text = "## Context\n\nWhy.\n\n### Load\n\n- a\n- b\n\n| x | y |\n|-|-|\n| 1 | 2 |\n\n```sh\nls\n```"
    assert read_round_trip(add_section(text))[0]["context"] == ["Why.", "Load", "a", "b", "x\ty\n1\t2", "ls"]


def test_the_decision_holds_its_lists_tables_code_and_subsections():
    value, _ = read_round_trip(
        PLAIN + "\n### How\n\n1. a\n2. b\n\n| x | y |\n|-|-|\n| 1 | 2 |\n\n```\n*c*\n```\n"
    )
    assert value["decision"].split("\n\n")[1:] == ["How", "a\nb", "x\ty\n1\t2", "*c*"]


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\n", 12),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip(),
        lambda text: text.replace("\n", " \n") + "\n\n",
    ],
    ids=["crlf", "cr", "mixed", "bom", "no last line end", "trailing spaces"],
)
def test_however_it_was_saved_a_record_has_the_same_fields_and_round_trips(transform):
    read_round_trip(transform(PLAIN))
    assert agdr.compare(agdr.loads(transform(PLAIN)), agdr.loads(PLAIN)) == []


def test_unknown_headings_are_preserved_and_the_finding_shows_the_setting():
    result = agdr.convert("# 1. Title\n\n## Lore\n\nSlow.\n\n## Ruling\n\nFast.\n", partial=True)
    finding = next(finding for finding in result.findings if finding.code == "unknown-heading")
    assert "Fast." in result.text
    assert '"Lore", "Ruling"' in finding.message
    assert "[vocabulary]" in finding.hint


def test_the_only_decision_may_be_a_level_too_low():
    assert read_round_trip(replace_once(PLAIN, "## Decision", "### Decision"))[0]["decision"].startswith(
        "Chosen"
    )


@pytest.mark.parametrize(
    "text",
    [
        "## Options\n\n- \n",
        "---\nadr: 3\n---\n\n# ADR-17: Title\n",
        "---\na: b\n# note\nc: d\n---\n",
        "# 2. Title\nadr:",
        "## Context\n\n[[]][ref]\n\n[ref]: /a\n",
    ],
)
def test_edge_cases_round_trip(text):
    assert "missing" in read_round_trip(text)[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("#\u00a0Title\n", "U+00A0"), ("#Title\n", "no space"), ("\x1b[1m# Title\n", "colour"), ("\n", "empty")],
)
def test_the_cause_of_a_missing_title_is_named(text, cause):
    assert cause in agdr.convert(text, "json", partial=True).findings[0].message
