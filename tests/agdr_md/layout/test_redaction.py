"""Text that is deleted from a field is gone from the JSON."""

import json

import pytest
from samples import (
    DIALECT_FILLS,
    add_section,
    convert_to_json,
    convert_to_markdown,
    get_extension,
    list_codes,
    replace_once,
)

import agdr


def test_the_extension_does_not_identify_a_redacted_value():
    def dump_extension(code):
        return json.dumps(get_extension(convert_to_json(add_section(f"## Context\n\n* Door code {code}"))))

    extensions = {dump_extension(code) for code in range(1000, 2000)}
    assert len(extensions) <= 2**8


@pytest.mark.parametrize("keep", ["all", "content"])
@pytest.mark.parametrize("dialect", ["quickref", "owned"])
def test_a_derived_summary_is_no_second_copy_and_follows_an_edit(dialect, keep):
    text = agdr.convert(add_section("## Context\n\n- Door code 4821"), dialect, fill=DIALECT_FILLS).text
    value = convert_to_json(text, keep=keep) | {
        "context": ["Redacted"],
        "decision": "Chosen: Redis, because it is fast.",
    }
    for output in (json.dumps(value), convert_to_markdown(value, dialect)):
        assert "4821" not in output
        assert "commits with its order" not in output


def test_a_summary_in_other_words_is_reported_when_its_field_changes():
    text = agdr.convert(add_section("## Context\n\n- Busy"), "owned", fill=DIALECT_FILLS).text
    value = convert_to_json(
        replace_once(text, "Chosen: Postgres, because a job", "We queue in SQL, so a job")
    )
    result = agdr.convert(json.dumps(value | {"decision": "Chosen: Redis."}), "owned")
    assert "stale-summary" in list_codes(result.findings)
