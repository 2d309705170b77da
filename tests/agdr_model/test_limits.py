import json
import re

import pytest
from samples import (
    ROOT,
    add_section,
    collect_errors,
    convert_to_json,
    create_json,
    read_text,
    set_key,
    write_file,
)

import agdr
from agdr_model import limits


def create_nested_markdown(depth):
    return add_section("## Context\n\n" + "".join(f"{'  ' * level}- a\n" for level in range(depth)))


def create_deep_json(depth):
    return json.dumps(create_json(extensions={"a": json.loads("[" * (depth - 2) + "]" * (depth - 2))}))


INPUTS_BY_LIMIT = {
    "1 MiB": lambda: add_section("a" * limits.MARKDOWN_BYTES),
    "8 MiB": lambda: json.dumps(create_json(decision="a" * limits.JSON_BYTES)),
    "nesting than the limit of 20": lambda: create_nested_markdown(21),
    "JSON nests deeper than the limit of 64": lambda: create_deep_json(65),
    "YAML nests deeper than the limit of 64": lambda: set_key("a: " + "[" * 100_000),
    "aliases": lambda: set_key("a: &x [1]\nb: *x"),
    "in a paragraph than the limit of 1,000": lambda: add_section("## Context\n\n" + "*a " * 1_001),
    "separators than the limit of 80,000": lambda: add_section("## Context\n\n" + "&amp;" * 80_001),
    "list items than the limit of 40,000": lambda: add_section("- a\n" * 40_001),
    "cells than the limit of 45,000": lambda: add_section("a | b\n-- | --\n" + "a | b\n" * 23_000),
    "lines than the limit of 1,000": lambda: set_key("\n".join(f"k{n}: v" for n in range(1_001))),
    "values than the limit of 10,000": lambda: set_key("a: [" + "b," * 10_001 + "]"),
    "values than the limit of 200,000": lambda: json.dumps(create_json(context=["a"] * 200_001)),
}


@pytest.mark.parametrize("limit", INPUTS_BY_LIMIT)
def test_a_record_past_a_limit_is_refused_with_that_limit(limit):
    (finding,) = collect_errors(agdr.convert, INPUTS_BY_LIMIT[limit](), partial=True)
    assert finding.code == "limit-exceeded"
    assert limit in finding.message


def test_a_record_at_the_limits_of_nesting_round_trips():
    assert convert_to_json(create_nested_markdown(20))["context"] == ["\n".join("a" * 20)]
    assert agdr.roundtrip(create_nested_markdown(20)).verdict == "byte-exact"
    assert agdr.roundtrip(create_deep_json(64)).ok


def test_json_whose_markdown_would_be_too_large_writes_nothing(cli, project):
    run = cli(
        "convert", write_file("a.json", create_json(decision="*" * 600_000)), "-o", "a.md", "--format", "json"
    )
    assert (run.status, run.codes) == (1, ["limit-exceeded"])
    assert not (project / "a.md").exists()


def test_the_docs_have_every_limit():
    numbers = re.findall(r"\| ([\d,]+)( MiB)? \|", read_text(ROOT / "docs/limits.md"))
    documented = {int(number.replace(",", "")) << 20 * bool(unit) for number, unit in numbers}
    assert documented == {value for name, value in vars(limits).items() if name.isupper()}
