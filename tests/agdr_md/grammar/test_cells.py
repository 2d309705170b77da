import pytest
from samples import (
    read_round_trip,
    replace_options,
)

from agdr_md import escape_inline
from agdr_md.grammar.cells import join_cell, split_cell
from agdr_md.vocabulary.vocabulary import get_vocabulary


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("Typed, small, maintained", ["Typed", "small", "maintained"]),
        ("Typed; small, for a parser", ["Typed", "small, for a parser"]),
        ("No setup. Slow; needs a JVM.", ["No setup.", "Slow; needs a JVM."]),
        ("Fast, but hard to debug", ["Fast, but hard to debug"]),
        ("Sets the floor, not the shape", ["Sets the floor, not the shape"]),
        ("Needs no Redis, Kafka, or JVM", ["Needs no Redis, Kafka, or JVM"]),
        ("Cheap at first, costly at scale.", ["Cheap at first, costly at scale."]),
        ("Three targets: iOS, web, TV", ["Three targets: iOS, web, TV"]),
        ("Many targets (iOS, web), 10,000 users", ["Many targets (iOS, web)", "10,000 users"]),
        ('Says "yes, later", small', ['Says "yes, later"', "small"]),
        ("Needs `a; b` and Make vs. Ninja", ["Needs a; b and Make vs. Ninja"]),
        ("One, two<br>Three", ["One, two", "Three"]),
        ("Pipes `ls \\| wc`", ["Pipes ls | wc"]),
        ("快；小", ["快", "小"]),
        ("—", ["—"]),
    ],
)
def test_a_cell_splits_only_where_that_is_safe(cell, items):
    table = f"| Option | Pros | Cons |\n|-|-|-|\n| A | {cell} | Slow |\n| B | Fast | Big |"
    value, _ = read_round_trip(replace_options(table))
    assert value["optionsConsidered"][0]["pros"] == items


@pytest.mark.parametrize(
    ("items", "cell"),
    [
        (["Typed", "small"], "Typed; small"),
        (["No setup.", "Slow."], "No setup. Slow."),
        (["a, b"], "a, b<br>"),
        (["a; b", "c"], "a; b<br>c"),
    ],
)
def test_items_are_joined_as_a_person_would_where_that_reads_back(items, cell):
    assert join_cell(items, escape_inline) == cell
    assert split_cell(cell, get_vocabulary()) == items
