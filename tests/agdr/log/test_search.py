import json
import random
import re

import pytest
from samples import SHARED, format_adr, list_names, requires_shared, write_adr, write_file

import agdr


@pytest.fixture(autouse=True)
def records():
    write_adr(
        1, "Superseded by ADR-3", "Merging waits for a gate.\n\n## Rollout\n\nCanary first.", "Review changes"
    )
    write_adr(2, body="Every branch is checked. See `src/ci/`.", title="Gate each merge")
    write_adr(3, body="使用消息队列。キューを使う。", title="Queue")
    write_file(
        "doc/adr/0004-tagged.md",
        "---\ntags: [api, web]\nowner: core\n---\n\n" + format_adr(4).replace("2026-01", "2026-06"),
    )


def search_names(*words, **filters):
    return [row["name"] for row in agdr.search(words, **filters)]


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("merge gate", "21"),
        ("gates merged", "21"),
        ('"gate each"', "2"),
        ('"each gate"', ""),
        ("canary", "1"),
        ("队列", "3"),
        ("キュー", "3"),
    ],
)
def test_words_are_stemmed_and_the_title_ranks_above_the_body(query, numbers):
    assert "".join(name[-1] for name in search_names(query)) == numbers


@pytest.mark.parametrize(
    "query", ['"', "gate AND (", "title:gate", "*", "NEAR(", "'; DROP TABLE records", "\0", "-"]
)
def test_a_query_is_never_syntax(cli, query):
    result = cli("search", "--", query)
    assert result.status == 0
    assert result.out or result.err.startswith("No record matches")


def test_a_superseded_hit_names_the_record_in_force(cli):
    heading, excerpt = cli("search", "canary").out.splitlines()
    assert heading.endswith("Review changes (superseded; ADR-0003 is in force)")
    assert "Canary first" in excerpt


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ({"status": "superseded"}, "1"),
        ({"in_force": True}, "234"),
        ({"since": "2026-02-01"}, "4"),
        ({"where": {"tags": "web", "owner": "core"}}, "4"),
    ],
)
def test_search_and_list_share_their_filters(filters, numbers):
    expected_names = [f"ADR-000{number}" for number in numbers]
    assert sorted(search_names("need", **filters)) == list_names(**filters) == expected_names


def test_json_has_the_metadata_and_the_limit_applies(cli):
    (row,) = json.loads(cli("search", "api", "--format", "json").out)
    assert row["metadata"]["tags"] == ["api", "web"]
    assert len(search_names("need", limit=2)) == 2


def test_a_path_gives_the_records_that_name_it_or_that_it_cites():
    write_file("src/ci/gate.py", "# As ADR-0003 says\n")
    assert list_names(path="src/ci/gate.py") == ["ADR-0002", "ADR-0003"]
    assert list_names(path="src/city.py") == []


@requires_shared
def test_three_shuffled_words_of_a_title_put_its_record_first():
    directory = SHARED / "corpus" / "agdr" / "me2resh+apexyard"
    generator, runner = random.Random(0), agdr.Runner(cache=True)
    results = []
    for row in agdr.list_records(dir=directory):
        words = list(dict.fromkeys(re.findall(r"[a-z]{4,}", (row["title"] or "").lower())))
        if len(words) >= 3:
            first = agdr.search(generator.sample(words, 3), limit=1, dir=directory, runner=runner)[0]
            results.append(first["path"] == row["path"])
    assert sum(results) >= 0.9 * len(results) > 90
