"""Forms that people write, and that no dialect specifies."""

import pytest
from samples import format_adr, get_extension, read_round_trip

import agdr

DECISION = "## Decision\n\nGo.\n"


def read_fields(text, path="0007-record.md"):
    return read_round_trip(text, path)[0]


def list_option_names(text):
    return [option["name"] for option in read_fields(f"# 7. Title\n\n{text}\n").get("optionsConsidered", [])]


@pytest.mark.parametrize(
    "opening",
    [
        "## Use Redis",
        "# Architecture Decision Record: Use Redis",
        "# ADR-007-Use Redis",
        "# Nr. 007: Use Redis",
        "# 📜 ADR-007: Use Redis",
        "# D-007 Use Redis",
        "# 7) Use Redis {#adr_0007}",
        "# Title\n\nUse Redis",
        "---\nTitle: Use Redis\n---",
        "---\nTitel: Use Redis\n---",
        "# ADR 7\n\n## Title\n\nUse Redis",
        '+++\ntitle = "Use Redis"\n+++',
        "> A banner.\n>\n> # Use Redis",
        "> # Use Redis\n> In the context of a queue, we chose it.",
        "> # Do not edit\n> It is generated.\n\n## Use Redis",
        "> # Deprecated\n\n## Use Redis",
        "import Tabs from '@theme/Tabs';\n\n# Use Redis",
    ],
)
def test_the_title_is_read_without_its_label(opening):
    assert read_fields(f"{opening}\n\n## Status\n\nAccepted\n\n{DECISION}")["title"] == "Use Redis"


@pytest.mark.parametrize(
    "heading",
    [
        "Recommendation - Decision Outcome",
        "4. Locked decisions",
        "Decision & Scope",
        "What",
        "Suggested solution",
        "Framework Decision",
    ],
)
def test_a_compound_or_qualified_heading_starts_the_decision(heading):
    assert read_fields(f"# 7. Title\n\n## Context\n\nA need.\n\n## {heading}\n\nGo.\n")["decision"] == "Go."


@pytest.mark.parametrize(
    "markdown",
    [
        "## Context\n\nAlternative approaches:\n\n- Redis\n- NATS",
        "## Context\n\nWe considered:\n\n1. **Redis**: it is fast.\n2. **NATS**: it is small.",
        "## Context\n\n- **Need**: a queue\n- **Options**:\n  1. Redis\n  2. NATS\n- **Limit**: one server",
        "## Alternatives\n\n**Redis.** It is fast.\n\n**NATS.** It is small.",
        "## Options\n\n### Redis\n\n- Pros: fast\n\n### NATS\n\nNot examined.",
        "## Options\n\n### Options for the queue\n\n### Redis\n\n- Pros: fast\n\n### NATS\n\n- Pros: small",
        "## Considered Options\n\n* Redis\n* NATS\n* {title of option 3}",
        "## Considered Options\n\n* Redis\n* NATS\n\n## Pros and Cons of the Options\n\n"
        "### [option 1]\n\n* Good, because [argument a]\n\n### [option 3]\n\n* Bad, because [argument b]",
        "## Considered Options\n\n* Redis\n* NATS\n\n## Pros and Cons of the Options\n\n"
        "### Redis\n\n* Good, because fast\n\n## More Information\n\n* Good, because reviewed",
        "## Context\n\nWe evaluated two tools:\n\n- Redis\n- NATS",
        "## Options\n\n- Redis\n\nA colleague sent us further options, which we may test:\n\n- NATS",
        "## Options\n\n- Redis\n- NATS\n\nAll options share these limits:\n\n- Memory\n- Disk",
        "## Options\n\n- Redis\n- **Rejected**: too large\n- NATS",
        "## Options\n\n| Tool | Summary |\n|-|-|\n| Redis | A cache |\n| NATS | A broker |",
        "## Options\n\n| # | Queue | Notes |\n|-|-|-|\n| A | Redis | A cache |\n| B | NATS | A broker |",
        "## Options\n\n| Queue | Verdict |\n|-|-|\n| Redis | Too large |\n| NATS | Chosen |",
        "## Options\n\n| Tool | Cost |\n|-|-|\n| Kafka | High |\n\n- Redis\n- NATS",
        "## Options\n\n| Service | Load |\n|-|-|\n| Billing | High |\n\n### Redis\n\n### NATS",
        "## Options\n\nWe looked at these, with their pros and cons:\n\n- Redis\n- NATS",
        "## Options\n\n- Redis\n- NATS\n\nMore about the two options:\n\n- Cost\n- Speed",
        "## Queue Considered Options\n\n- Redis\n- NATS",
        "## Contexto\n\nSe evaluaron estas opciones:\n\n- Redis\n- NATS",
        "## Options\n\n### Redis\n\nIt is fast.\n\n### NATS\n\nIt is small.\n\n### Additional\n\nA remark.",
        "## Considered Options\n\n* Redis\n* NATS\n\n## Decision Outcome\n\nNeither.\n\n"
        "## Alternatives Considered\n\n* **Redis** — too large\n* **NATS** — too new",
    ],
)
def test_options_are_read_in_loose_forms(markdown):
    assert list_option_names(markdown) == ["Redis", "NATS"]


@pytest.mark.parametrize(
    "markdown",
    [
        "## Context\n\nAll three mounts use the default options, which permit:\n\n- Devices\n- Setuid",
        "## Context\n\nWe evaluated the options by these criteria:\n\n- Cost\n- Speed",
        "## Findings\n\n### A. Logs — too large\n\nRotate.\n\n### B. Docs — stale\n\nRewrite.",
        "## Alternatives\n\nKafka was not adopted because:\n\n- It is large.\n- It needs Java.",
        "## Options\n\n| Criterion | Weight |\n|-|-|\n| Cost | 2 |\n| Speed | 1 |",
        "## Considered Options\n\n* [option 1]\n* [option 2]",
        "## Considered Options\n\n* {title of option 1}\n* {title of option 2}",
        "## Context\n\nWe tested the application on these platforms:\n\n- iOS\n- Android",
        "## 背景\n\n选择方案时需要考虑以下因素：\n\n- 成本\n- 速度",
        "## Criteria for the Considered Options\n\n- Cost\n- Speed",
        "## Decision\n\nWe use these tools:\n\n- Redis\n- NATS",
        "## Consequences / Alternatives\n\n- It is slower.\n- It is safer.",
        "## Alternatives\n\nNone considered.\n\n- A remark\n- Another remark",
    ],
)
def test_other_lists_are_not_options(markdown):
    assert list_option_names(markdown) == []


@pytest.mark.parametrize(
    ("markdown", "names"),
    [
        ("## Options\n\n* **A.** Redis\n* **B.** NATS", ["A. Redis", "B. NATS"]),
        (
            "## Options\n\n* [Redis](r.md) – a small cache\n* [NATS](n.md): a small broker",
            ["[Redis](r.md)", "[NATS](n.md)"],
        ),
        ("## Options\n\n* Chosen: Redis: it is there and we know it\n* NATS", ["Chosen: Redis", "NATS"]),
        (
            "## Options\n\n1. Redis only\n2. NATS only\n\n## The options in detail\n\n"
            "- **Redis** – a cache. Against: large.\n- **NATS** – a broker. Against: new.",
            ["Redis only", "NATS only"],
        ),
        (
            "## Options\n\n* **Option A: Redis** with a replica in each of the regions\n* Option B: NATS",
            ["Option A: Redis with a replica in each of the regions", "Option B: NATS"],
        ),
        ("## Options\n\n- **Chosen:** Redis\n- **Rejected:** NATS", ["Chosen: Redis", "Rejected: NATS"]),
        ("## Options\n\n- **S3** – cheap\n- **R2** – cheaper", ["S3", "R2"]),
        ("## Options\n\n* {Redis}\n* {NATS}", ["{Redis}", "{NATS}"]),
        (
            "## 선택지 탐색 (Options)\n\n### 대안 1: Redis\n\n**장점:**\n\n- 빠름\n\n### 대안 2: NATS",
            ["대안 1: Redis", "대안 2: NATS"],
        ),
    ],
)
def test_a_name_has_its_counter_and_no_description(markdown, names):
    assert list_option_names(markdown) == names


@pytest.mark.parametrize(
    ("heading", "points"),
    [
        ("NATS", "+ Small\n\n- New"),
        ("NATS", "- For: Small\n- Against: New"),
        ("NATS", "- (+) Small\n- (-) New"),
        ("Option 2", "* Good, because Small\n* Bad, because New"),
    ],
)
def test_pros_and_cons_go_to_their_listed_option(heading, points):
    text = (
        "# T\n\n## Considered Options\n\n1. Redis\n2. NATS\n\n## Pros and Cons of the Options\n\n### "
        f"{heading}\n\n"
    )
    assert read_fields(f"{text}{points}\n")["optionsConsidered"] == [
        {"name": "Redis"},
        {"name": "NATS", "pros": ["Small"], "cons": ["New"]},
    ]


@pytest.mark.parametrize(
    ("markdown", "date"),
    [
        (f"{DECISION}\n---\n\n**Date**: 2025-04-08", "2025-04-08"),
        (f"Updated 2025-04-08\n\n{DECISION}", "2025-04-08"),
        (f"## Changelog\n\n- 2025-04-08: first draft\n\n{DECISION}", "2025-04-08"),
        ("## Status\n\nAccepted. Date: 2025-04-08.", "2025-04-08"),
        ("## Status\n\nAccepted\n\nAmended on 2025-04-08", None),
        ("Date: 28/04/25", "2025-04-28"),
        ("Date: 2024-²²²-01", None),
        (f"### **Date:** 8th April 2025\n\n{DECISION}", "2025-04-08"),
        ("**Status** — accepted on 8 April 2025. It extends ADR-3.", "2025-04-08"),
        ("- Status: Accepted\n- Date (UTC): 2025-04-08", "2025-04-08"),
        ("- Status: Accepted\n- Date raised: 2025-04-08", "2025-04-08"),
        ("Date: 08/04/25", None),
        ("## Data\n\n2025-04-08", "2025-04-08"),
        ("## Data\n\nThe export of 2025-04-08 is the sample.", None),
        ("## Decision Date\n\n28/04/25", "2025-04-28"),
        ("**Status.** Accepted, 2025-04-08. Revised 2025-05-01.", "2025-04-08"),
    ],
)
def test_a_date_is_read_where_it_is_that_of_the_decision(markdown, date):
    assert read_fields(f"# 7. Title\n\n{markdown}\n").get("timestamp") == (date and f"{date}T00:00:00Z")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("pending", "proposed"),
        ("Angenommen, später zurückgezogen", "deprecated"),
        ("Accepté, puis annulé", "deprecated"),
        ("Aceptado, luego revertido", "deprecated"),
        ("Принято, затем отменено", "deprecated"),
        ("已接受，后来废弃", "deprecated"),
        ("Accepted, no longer applies", "deprecated"),
        ("Accepted, then undone in March", "deprecated"),
        ("Accepted, then reverted, then reinstated", "executed"),
        ("Adopted", "executed"),
        ("Active", "executed"),
        ("Decided", "executed"),
        ("ratified by the board", "executed"),
        ("accepted. The limit (below) is superseded by AgDR-0002", "executed"),
        ("Accepted, then reverted in March", "deprecated"),
        ("Implemented and later rolled back", "deprecated"),
        ("Proposed | Accepted | Deprecated\n\nAccepted", "executed"),
        ("{proposed | rejected | accepted | superseded by ADR-0123}", None),
    ],
)
def test_a_loose_status_is_read_without_a_link(text, status):
    value = read_fields(format_adr(7, text))
    assert (value.get("status"), value.get("related")) == (status, None)


@pytest.mark.parametrize(
    "opening",
    [
        "---\nstatus: { proposed }\n---\n\n# T",
        '+++\nstatus = "proposed"\n+++\n\n# T',
        "# T\n\n# Status - Proposed",
        "# T\n\n**Status.** Proposed",
        "# T\n\n![Badge](https://img.shields.io/badge/status-proposed-orange)",
        "# T\n\n## Status\n\n[![Badge](https://badgen.net/badge/ADR/proposed/orange)](README.md)",
        "# T\n\n### **Status:** PROPOSED",
    ],
)
def test_a_status_is_read_from_other_syntax(opening):
    assert read_fields(f"{opening}\n\n{DECISION}")["status"] == "proposed"


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (format_adr(7, "Superseded [0002](0002-new.md)"), ["superseded-by AgDR-0002"]),
        (format_adr(7, "Superseded by [[0002-new]]"), ["superseded-by AgDR-0002"]),
        (format_adr(7, "Accepted. Supersedes ADR-2 (one row only)"), ["partly-supersedes AgDR-0002"]),
        (format_adr(7, "Accepted. Supersedes ADR-2, point 6"), ["partly-supersedes AgDR-0002"]),
        (format_adr(7, "Superseded by ADR-9, point 6"), ["superseded-by AgDR-0009"]),
        (format_adr(7, "Superseded (partially) by ADR-9"), ["partly-superseded-by AgDR-0009"]),
        (format_adr(7, "Superseded as part of ADR-9"), ["superseded-by AgDR-0009"]),
        (format_adr(7, "Superseded only a week later by ADR-9"), ["superseded-by AgDR-0009"]),
        (format_adr(7, "Accepted. Supersedes ADR-2 as step 1 of the plan"), ["supersedes AgDR-0002"]),
        (format_adr(7, "Accepted. Supersedes ADR-2 (decision 12 March 2024)"), ["supersedes AgDR-0002"]),
        (format_adr(7, "Superseded for cost reasons by ADR-9"), ["superseded-by AgDR-0009"]),
        (format_adr(7, "Accepted; decision 5 superseded by ADR-9"), []),
        (format_adr(7, "Reemplazada en parte por el ADR-9"), ["partly-superseded-by AgDR-0009"]),
        (format_adr(7, "Reemplazada por ADR-9 en la parte de colas"), ["partly-superseded-by AgDR-0009"]),
        (format_adr(7, "Reemplazada por ADR-9 en la reunión de marzo"), ["superseded-by AgDR-0009"]),
        (format_adr(7, "部分被 ADR-9 取代"), ["partly-superseded-by AgDR-0009"]),
        (format_adr(7, "Aceptada. Los colores del tema los reemplaza ADR-9"), []),
        (format_adr(7, "Aceptada. Esta decisión de arquitectura reemplaza ADR-2"), ["supersedes AgDR-0002"]),
        (format_adr(7, body="This supersedes [ADR-0002](0002-old.md)."), ["supersedes AgDR-0002"]),
        (format_adr(7, body="ADR-5 supersedes ADR-2."), []),
        (
            f"# 7. T\n\nThis decision has been superseded by decision: [New](0002-new.md)\n\n{DECISION}",
            ["superseded-by AgDR-0002"],
        ),
    ],
)
def test_a_supersession_has_the_right_direction_and_extent(text, links):
    value = read_fields(text)
    actual = [f"{item['rel']} {item['id']}" for item in value.get("related", ())]
    assert actual + ([f"supersedes {value['supersedes']}"] if "supersedes" in value else []) == links


def test_a_banner_is_content_and_no_y_statement():
    value = read_fields(
        f"# AgDR-0007: Title\n\n> Renumbered after a merge.\n\n{DECISION}", "AgDR-0007-title.md"
    )
    assert "yStatement" not in value
    assert get_extension(value)["content"][0]["markdown"] == "> Renumbered after a merge."


def test_a_bold_line_directly_above_its_text_is_a_heading():
    value = read_fields("# Title\n\n**Context**\nA need.\n\n**Decision**\nGo.\n- Today\n")
    assert (value["context"], value["decision"]) == (["A need."], "Go.\n\nToday")


def test_a_bold_label_after_the_list_of_options_ends_them():
    value = read_fields(
        "# Title\n\n**Decision:**\n\nGo.\n\n**Alternatives:**\n\n- Redis\n- NATS\n\n"
        "**A limit that we found later on:** one server.\n\n**Consequences:** It is fast.\n"
    )
    assert (value["optionsConsidered"], value["consequences"]) == (
        [{"name": "Redis"}, {"name": "NATS"}],
        ["It is fast."],
    )


def test_a_bold_label_that_repeats_a_listed_option_describes_it():
    value = read_fields(
        "# Title\n\n**Alternatives:**\n\n- Redis\n- NATS\n\n"
        "**Redis:**\n\n- Pros: fast\n\n**NATS:**\n\n- Pros: small\n"
    )
    assert [option["pros"] for option in value["optionsConsidered"]] == [["fast"], ["small"]]


def test_a_heading_about_another_decision_is_no_decision():
    assert "decision" not in read_fields("# Title\n\n## Context\n\nA need.\n\n## Related Decision\n\nADR-2\n")


def test_an_edited_title_keeps_its_key():
    record = agdr.loads(f"---\nTitle: Use Redis\n---\n\n{DECISION}", partial=True)
    text = agdr.dumps(agdr.update_record(record, title="Use NATS"), "md")
    assert text == f"---\nTitle: Use NATS\n---\n\n{DECISION}"


@pytest.mark.parametrize("heading", ["# 7) Use Redis {#adr_0007}", "> A banner.\n>\n> # Use Redis"])
def test_an_edited_title_keeps_its_prefix_and_suffix(heading):
    record = agdr.loads(f"{heading}\n\n{DECISION}", partial=True)
    text = agdr.dumps(agdr.update_record(record, title="Use NATS"), "md")
    assert text == f"{heading.replace('Redis', 'NATS')}\n\n{DECISION}"


@pytest.mark.parametrize("label", ["**Status.**", "**Status** —"])
def test_a_status_after_a_label_without_a_colon_is_edited_in_place(label):
    record = agdr.loads(
        f"# 7. Title\n\n{label} Proposed\n**Deciders** — Platform\n\n{DECISION}", partial=True
    )
    text = agdr.dumps(agdr.update_record(record, status="executed"), "md")
    assert text == f"# 7. Title\n\n{label} Accepted\n**Deciders** — Platform\n\n{DECISION}"


def test_a_title_that_ends_like_an_anchor_is_escaped():
    record = agdr.update_record(agdr.loads(f"# Title\n\n{DECISION}", partial=True), title="Support {#id-1}")
    assert agdr.dumps(record, "md") == f"# Support \\{{#id-1}}\n\n{DECISION}"


def test_a_placeholder_is_no_decision():
    text = '# T\n\n## Decision Outcome\n\nChosen option: "{title of option 1}", because {justification}.\n'
    assert "decision" not in read_fields(text)


def test_subsections_at_the_level_of_the_consequences_belong_to_them():
    text = "# T\n\n## Decision Outcome\n\nGo.\n\n### Consequences\n\n### Advantages\n\n* Fast\n"
    assert read_fields(text)["consequences"] == ["Advantages", "Fast"]


@pytest.mark.parametrize(
    "markdown",
    [
        "A path such as `](/x` is **absolute**.",
        "See [RFC](section 4 of it)\n\n[RFC]: https://example.com",
        "See [a][ref\\[]\n\n[ref\\[]: https://example.com",
        "See [this\nissue].\n\n[this issue]: https://example.com",
        "\n\n".join(["１. A paragraph", "١. Another"] * 15),
    ],
)
def test_unusual_links_and_digits_round_trip_without_findings(markdown):
    _, codes = read_round_trip(format_adr(7, body=markdown))
    assert not {"definition-dropped", "limit-exceeded"} & set(codes)


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("**Option 1**2", "Option 12"),
        ("*re*write", "rewrite"),
        ("[a \\] b](/u)", "[a \\] b](/u)"),
        ("a&#0;", "a\ufffd"),
        ("- a\n===", "a ==="),
    ],
)
def test_inline_edge_cases_give_the_text_that_github_shows(markdown, text):
    assert read_fields(format_adr(7, body=markdown))["decision"] == text


def test_a_yaml_anchor_with_a_colon_is_not_text():
    assert get_extension(read_fields("---\nnote: &a:b x\n---\n\n# T\n"))["frontmatter"] == {"note": "x"}
