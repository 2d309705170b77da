import pytest
from samples import (
    convert_to_markdown,
    read_round_trip,
    set_key,
)

import agdr


@pytest.mark.parametrize(
    "status_text",
    [
        "**Status:** Accepted",
        "**Status**: accepted",
        "* Status: accepted",
        "> Status: Accepted",
        "## Status\n\nAccepted",
        "| Field | Value |\n|-|-|\n| Status | Accepted |",
    ],
)
def test_a_status_is_read_from_the_body(status_text):
    assert read_round_trip(f"# Title\n\n{status_text}\n")[0]["status"] == "executed"


def test_a_record_that_supersedes_is_not_superseded():
    value, _ = read_round_trip("# Title\n\nStatus: Accepted. Supersedes ADR 0032.\n")
    assert (value["status"], value["supersedes"]) == ("executed", "AgDR-0032")


@pytest.mark.parametrize(
    "status_text", ["Superceded by [2. X](0002-x.md)", "Deprecated. Superseded by ADR-2"]
)
def test_a_successor_goes_to_related(status_text):
    value, _ = read_round_trip(f"# 1. Title\n\n## Status\n\n{status_text}\n")
    assert (value["status"], value.get("supersedes")) == ("superseded", None)
    assert value["related"] == [{"rel": "superseded-by", "type": "agdr", "id": "AgDR-0002"}]


@pytest.mark.parametrize("status_text", ["", "Status: on hold\n", "Status: proposed | accepted\n"])
def test_a_status_is_never_a_default(status_text):
    assert "status" in read_round_trip(f"# Title\n\n{status_text}")[0]["missing"]


@pytest.mark.parametrize(
    ("status_text", "status"),
    [
        ("Accepted (will be superseded by ADR-12 in May)", "executed"),
        ("Accepted; its third rule is superseded by ADR-12", "executed"),
        ("Accepted (3 March 2024), later superseded by ADR-12", "superseded"),
        ("Superseded by ADR-12 in part", "executed"),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Superseded", "executed"),
        ("- [x] Proposed\n- [x] Accepted", "executed"),
        ("- [ ] Proposed\n- [ ] Accepted", None),
        ("[ ] Proposed [x] Accepted [ ] Rejected", "executed"),
        ("Proposed (2024-01-02) → Accepted (2024-02-03)", "executed"),
        ("~~Proposed~~ Accepted", "executed"),
        ("~~Accepted~~", None),
        ("Proposed on 2 January 2024\n\nAccepted on 3 February 2024", "executed"),
        ("Proposed 2024-01-02\nAccepted 2024-02-03", "executed"),
        ("- 2024-05-06: Deprecated\n- 2024-02-03: Accepted", "deprecated"),
    ],
)
def test_the_status_is_the_one_that_holds_now(status_text, status):
    assert read_round_trip(f"# 1. Title\n\n## Status\n\n{status_text}\n")[0].get("status") == status


@pytest.mark.parametrize(
    ("status_text", "time"),
    [
        ("2026-03-02 2:00 p.m.", "14:00:00Z"),
        ("2026-03-02 12:05am", "00:05:00Z"),
        ("2026-03-02 14:00 GMT+2", "14:00:00+02:00"),
        ("2 March 2026, 3:30 PM -0530", "15:30:00-05:30"),
        ("2026-03-02 14:30 PST", "14:30:00-08:00"),
        ("2026-03-02 14:30 (CET)", "14:30:00+01:00"),
        ("2026-03-02 14:30 IST", None),
        ("2026-03-02 14:30 pm", None),
    ],
)
def test_a_time_is_read_right_or_not_at_all(status_text, time):
    assert read_round_trip(f"# Title\n\nDate: {status_text}\n")[0].get("timestamp") == (
        time and f"2026-03-02T{time}"
    )


@pytest.mark.parametrize(
    ("status_text", "first", "related"),
    [
        ("[3, 4]", "AgDR-0003", ["supersedes AgDR-0004"]),
        ("3, 4", "AgDR-0003", ["supersedes AgDR-0004"]),
        ("ADR-3, 4 March", "AgDR-0003", []),
        ("\n  - AgDR-0003 §2\n  - AgDR-0004 in full", "AgDR-0004", ["partly-supersedes AgDR-0003"]),
        ('"[ADR-2023-09-07](./2023-09-07-x.md)"', None, ["supersedes 2023-09-07-x"]),
    ],
)
def test_each_superseded_record_is_read(status_text, first, related):
    value, _ = read_round_trip(set_key(f"supersedes: {status_text}"))
    assert value.get("supersedes") == first
    assert [f"{item['rel']} {item['id']}" for item in value.get("related", ())] == related
    assert agdr.convert(convert_to_markdown(value)).text.count('"rel"') == len(related)
