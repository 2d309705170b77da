import pytest
from samples import (
    add_section,
    convert_to_json,
    convert_to_markdown,
    create_json,
    get_extension,
    read_round_trip,
)


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("Use **Redis** with `SETEX`", "Use Redis with SETEX"),
        ("_Very_ ***slow***, __not__ ``a ` b``", "Very slow, not a ` b"),
        ("Both **_kinds_** of _**mark**_", "Both kinds of mark"),
        ("使用**Redis**缓存", "使用Redis缓存"),
        ("Run `a * b` and `**kwargs`", "Run a * b and **kwargs"),
        ("Edit __init__.py, then 2*3*4", "Edit __init__.py, then 2*3*4"),
        ("Keep snake_case_names and pkg/__main__", "Keep snake_case_names and pkg/__main__"),
        ("Globs src/*.md,lib/*.js", "Globs src/*.md,lib/*.js"),
        ("Returns List<String>", "Returns List<String>"),
        ("R&amp;D, &copyright; and \\#1", "R&D, &copyright; and #1"),
        ("&#8364;5 or &euro;6", "€5 or €6"),
        ("~~Kafka~~ NATS", "~~Kafka~~ NATS"),
        ("[x] benchmarked", "[x] benchmarked"),
        ("See [**PR** 7](https://example.com/é)", "See [PR 7](https://example.com/é)"),
        ("![a *chart*](chart.png)", "![a chart](chart.png)"),
        ("See [docs][d]\n\n[d]: /a", "See [docs](/a)"),
        ("<https://example.com/a_b>", "https://example.com/a_b"),
        ("[TODO]: later", "[TODO]: later"),
        ("Slow <!-- measured twice -->", "Slow"),
        ("Queues\n  - SQS\n  - NATS", "Queues\nSQS\nNATS"),
        ("soft\n  break", "soft break"),
        ("hard\\\n  break  \n  twice", "hard\nbreak\ntwice"),
    ],
)
def test_a_bullet_becomes_plain_text_and_round_trips(markdown, plain):
    value, _ = read_round_trip(add_section(f"## Context\n\n- {markdown}"))
    assert value["context"] == [plain]


def test_a_comment_inside_a_bullet_is_content():
    value = convert_to_json(add_section("## Context\n\n- Slow <!-- measured twice -->"))
    assert [item["markdown"] for item in get_extension(value)["content"]] == ["<!-- measured twice -->"]


@pytest.mark.parametrize(
    "text",
    ["C# & F#, 5 * 3 < 20", "my_table.user_id (see #12)", "[docs](https://example.com/a?b=c)", "~5% [sic]"],
)
def test_ordinary_prose_is_written_without_escapes(text):
    assert f"\n- {text}\n" in convert_to_markdown(create_json(context=[text]))
