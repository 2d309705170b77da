"""An edit of a record in a form that no dialect specifies changes only its own lines."""

import json

import pytest
from samples import convert_to_json, get_extension

import agdr

DECISION = "## Decision\n\nGo.\n"
NEW_OPTION = {"name": "Kafka", "pros": ["Durable"], "cons": ["Large"]}


def edit_markdown(text, change):
    """Return `text` after `change` of its JSON.

    The edit must cause no finding about formatting or content.
    """
    value = convert_to_json(text, partial=True, path="0001-a.md")
    change(value)
    result = agdr.convert(json.dumps(value), get_extension(value)["dialect"], partial=True)
    assert {finding.code for finding in result.findings} <= {"missing-field", "empty-cell"}
    return result.text


@pytest.mark.parametrize(
    ("options", "addition"),
    [
        ("## Options\n\n1. Redis\n2. NATS\n", "3. Kafka\n   - Pros: Durable\n   - Cons: Large\n"),
        (
            "## Optionen\n\n### Redis\n\n- **Vorteile:** schnell\n- **Nachteile:** teuer\n",
            "\n### Kafka\n\n- **Vorteile:** Durable\n- **Nachteile:** Large\n",
        ),
        (
            "## Options\n\n### Redis\n\nAdvantages:\n\n* Fast\n\nDrawbacks:\n\n* Costly\n",
            "\n### Kafka\n\nAdvantages:\n\n* Durable\n\nDrawbacks:\n\n* Large\n",
        ),
    ],
)
def test_an_added_option_takes_the_form_and_the_language_of_the_others(options, addition):
    text = edit_markdown(
        f"# 1. T\n\n{options}\n{DECISION}", lambda value: value["optionsConsidered"].append(NEW_OPTION)
    )
    assert text == f"# 1. T\n\n{options}{addition}\n{DECISION}"


def test_a_renamed_option_keeps_the_link_in_the_list_of_names():
    text = (
        "# T\n\n## Considered Options\n\n* [Postgress](https://example.com/db)\n* Redis\n\n"
        "## Decision Outcome\n\nGo.\n\n## Pros and Cons of the Options\n\n### Postgress\n\n* Good, because "
        "fast\n"
    )
    edited = edit_markdown(text, lambda value: value["optionsConsidered"][0].update(name="Postgres"))
    assert edited == text.replace("Postgress", "Postgres")


def test_an_option_that_is_renamed_and_moved_keeps_its_description():
    text = f"# 1. T\n\n## Options\n\n### Postgress\n\nOne.\n\n### Redis\n\nTwo.\n\n{DECISION}"
    edited = edit_markdown(
        text, lambda value: value.update(optionsConsidered=[{"name": "Redis"}, {"name": "Postgres"}])
    )
    assert "### Redis\n\nTwo.\n\n### Postgres\n\nOne.\n" in edited


@pytest.mark.parametrize(
    "markdown",
    [
        '## Context\n\nSee old <img src="a.png" width="20">',
        "## Context\n\n> [!WARNING]\n> An old rule",
        "## Context\n\n| A | B |\n|---|---|\n| old ~~x~~ | ![i](a.png) |",
        "**Context.** An old need.",
    ],
)
def test_an_edited_block_keeps_its_syntax(markdown):
    text = f"# 1. T\n\n{markdown}\n\n{DECISION}"
    edited = edit_markdown(
        text, lambda value: value.update(context=[value["context"][0].replace("old", "new")])
    )
    assert edited == text.replace("old", "new")


@pytest.mark.parametrize(
    ("key", "field"), [("description", "decision"), ("summary", "context"), ("sidebar_label", "title")]
)
def test_metadata_that_repeats_a_field_is_no_second_copy(key, field):
    texts = {"title": "Use Redis", "context": "A need.", "decision": "Go.", field: "Pay 4821 euros."}
    text = (
        "---\n{}: Pay 4821 euros.\n---\n\n# {title}\n\n## Context\n\n{context}\n\n## Decision\n\n{decision}\n"
    )
    value = convert_to_json(text.format(key, **texts), partial=True, path="0001-a.md")
    value[field] = ["Redacted."] if field == "context" else "Redacted."
    assert "4821" not in json.dumps(value)
    assert (
        f"{key}: Redacted."
        in agdr.convert(json.dumps(value), get_extension(value)["dialect"], partial=True).text
    )
