import pytest
from samples import (
    PLAIN,
    collect_errors,
    convert_to_json,
    convert_to_markdown,
    get_extension,
    read_round_trip,
    replace_once,
    replace_options,
)

import agdr

OPTIONS = convert_to_json(PLAIN)["optionsConsidered"]


def test_a_surplus_cell_is_content_and_is_reported():
    value, codes = read_round_trip(replace_once(PLAIN, "Needs polling |", "Needs polling | ask ops |"))
    assert (value["optionsConsidered"], codes) == (OPTIONS, ["surplus-cell"])
    assert get_extension(value)["content"][0]["markdown"] == "ask ops"


def test_an_empty_cell_is_an_error_that_names_the_row():
    (finding,) = collect_errors(agdr.convert, replace_once(PLAIN, "One more server", ""))
    assert (finding.code, finding.line, finding.message) == (
        "empty-cell",
        19,
        'option "RabbitMQ" has no cons',
    )


@pytest.mark.parametrize(
    "markdown",
    [
        "Option | Pros | Cons\n--|--|--\nA | Fast; Small | Old\nB | New | Big",
        "Option | Strength | Pros | Cons\n--|--|--|--\nA | 1 | Fast; Small | Old\nB | 2 | New | Big",
        "### A\n\n* Good, because Fast\n* Good, because Small\n* Bad, because:\n  * Old\n\n"
        "### B\n\n* Good, because New\n* Bad, because Big",
        "| Option | + | − |\n|-|-|-|\n| A | Fast; Small | Old |\n| B | New | Big |",
        "| Cons | Pros | Option |\n|-|-|-|\n| Old | Fast; Small | A |\n| Big | New | B |",
        "| Option | Pros | Cons |\n|-|-|-|\n| A | Fast; Small | Old |\n\n"
        "| Option | Pros | Cons |\n|-|-|-|\n| B | New | Big |",
        "### A\n\n| Pros | Cons |\n|-|-|\n| Fast | Old |\n| Small | |\n\n"
        "### B\n\n| Pros | Cons |\n|-|-|\n| New | Big |",
        "### A\n\n**Pros**\n\n- Fast\n- Small\n\n**Cons**\n\n- Old\n\n### B\n\n- Pros: New\n- Cons: Big",
        "1. **A**\n   - Pros: Fast; Small\n   - Cons: Old\n2. **B**\n   - Pros: New\n   - Cons: Big",
    ],
)
def test_options_are_read_in_each_usual_form(markdown):
    assert read_round_trip(replace_options(markdown))[0]["optionsConsidered"] == [
        {"name": "A", "pros": ["Fast", "Small"], "cons": ["Old"]},
        {"name": "B", "pros": ["New"], "cons": ["Big"]},
    ]


@pytest.mark.parametrize(
    ("markdown", "names"),
    [
        ("### Where to store\n\n| Option | Picked |\n|-|-|\n| A | yes |\n| B | no |", "A|B"),
        (
            "### Where?\n\n1. **Option 1**: Disk\n   - Pros: Cheap\n2. **Option 2**: RAM\n   - Pros: Fast",
            "Option 1: Disk|Option 2: RAM",
        ),
        ("* A\n* B\n\n## Pros and Cons of the Options\n\nAgainst A:\n\n* Slow\n* Old", "A|B"),
        ("* A\n\n# Pros and Cons of the Options\n\n### A\n\n* `+` Fast\n\n## Licence\n\nMIT", "A"),
        ("* MySQL\n\n## Pros and Cons of the Options\n\n### SQLite\n\n* Good, because small", "MySQL|SQLite"),
    ],
)
def test_only_options_are_read_as_options(markdown, names):
    value, _ = read_round_trip(
        f"# Title\n\n## Considered Options\n\n{markdown}\n\n## Decision Outcome\n\nA.\n"
    )
    assert "|".join(option["name"] for option in value["optionsConsidered"]) == names


def test_empty_pros_are_missing_like_absent_ones():
    value = convert_to_json(PLAIN) | {"optionsConsidered": [{"name": "A", "pros": [], "cons": ["Old"]}]}
    assert "| **A** |  | Old |" in convert_to_markdown(value, partial=True)
