import re

import pytest
from samples import (
    FIXTURES,
    PLAIN,
    write_file,
)

import agdr


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ({"status": "superseded"}, "2"),
        ({"in_force": True}, "13"),
        ({"text": "redis"}, "3"),
        ({"due": True}, ""),
    ],
)
def test_list_filters(log, filters, numbers):
    assert "".join(row["id"][-1] for row in agdr.list_records(**filters)) == numbers


def test_an_overdue_review_is_due():
    assert len(agdr.list_records(due=True, dir=FIXTURES / "invalid" / "review-overdue")) == 1


def test_a_record_that_cannot_be_read_is_listed_as_such(cli, log):
    (log / "AgDR-0004-a.md").write_bytes(b"\xff")
    assert re.match(r"AgDR-0004 +unreadable .*not UTF-8", cli("list", "--in-force").out.splitlines()[-1])


def test_show_gives_the_text_or_at_most_ten_lines(log):
    assert agdr.show("0001") == PLAIN
    brief = agdr.show("AgDR-0003-share-the-price-cache", brief=True).splitlines()
    assert (brief[0], len(brief) <= 10) == ("AgDR-0003: Share the price cache through Redis", True)


def test_a_record_that_states_no_status_may_be_in_force():
    write_file("docs/decisions/0001-a.md", "# A\n\n## Decision Outcome\n\nB.\n")
    assert [row["inForce"] for row in agdr.list_records(in_force=True)] == [None]
