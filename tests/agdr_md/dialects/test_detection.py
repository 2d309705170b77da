import pytest
from samples import (
    ADR_DIALECTS,
    FIXTURES,
    PLAIN,
    convert_to_json,
    get_extension,
    read_text,
)

from agdr_md import parse_document


def get_fixture_path(dialect):
    return min((FIXTURES / dialect).glob("*.md"))


@pytest.mark.parametrize("dialect", ADR_DIALECTS)
def test_a_dialect_is_detected_from_content_alone(dialect):
    for file in (get_fixture_path(dialect), *(FIXTURES / "written" / dialect).iterdir()):
        assert parse_document(read_text(file)).dialect.name == dialect


def test_frontmatter_alone_does_not_mean_madr():
    assert parse_document("---\nstatus: draft\n---\n# Title\n\n## Decision\n\nGo.\n").dialect.name != "madr"


def test_from_overrides_detection():
    assert get_extension(convert_to_json(PLAIN, source="nygard"))["dialect"] == "nygard"


def test_a_dialects_own_metadata_is_structured():
    def read_metadata(dialect):
        return get_extension(convert_to_json(read_text(get_fixture_path(dialect)), partial=True))[
            "frontmatter"
        ]

    assert read_metadata("owned")["owner"] == "platform-team"
    assert read_metadata("lifecycle")["decision-type"] == "API"
    assert read_metadata("nygard")["deciders"] == ["backend-lead", "architect"]
    assert read_metadata("quickref")["impact"] == "Storage, Upload API"


@pytest.mark.parametrize(("dialect", "status"), [("lifecycle", "proposed"), ("nygard", "executed")])
def test_accepted_means_what_the_dialect_says(dialect, status):
    text = read_text(get_fixture_path(dialect)).replace("Implemented", "Accepted")
    assert convert_to_json(text, partial=True)["status"] == status


@pytest.mark.parametrize(
    "header",
    ["* Status: accepted\n* Date: 2026-04-07", "- Status: accepted\n- Date: 2026-04-07\n- Tags: pdf"],
)
def test_madr_2_and_log4brains_have_their_metadata_in_a_list(header):
    body = (
        read_text(get_fixture_path("madr"))
        .partition("Typst\n")[2]
        .replace("### Consequences", "### Positive Consequences")
    )
    value = convert_to_json(f"# Title\n\n{header}\n{body}", partial=True)
    assert (value["status"], value["timestamp"][:10], get_extension(value)["dialect"]) == (
        "executed",
        "2026-04-07",
        "madr",
    )
    assert value["consequences"][0] == "Positive Consequences"
    assert value["optionsConsidered"][0]["cons"] == ["few people know it"]
