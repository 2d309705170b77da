from pathlib import Path

from samples import (
    create_json,
    list_finding_codes,
    write_file,
)

import agdr


def test_another_record_in_json_with_the_same_id_is_a_duplicate(log):
    write_file(log / "AgDR-0001-other.agdr.json", create_json(title="Another decision"))
    assert list_finding_codes() == ["duplicate-id"] * 2


def test_two_json_forms_of_one_record_are_duplicates(log):
    for name in ("AgDR-0001-queue-exports-in-postgres", "AgDR-0001-former-name"):
        write_file(log / f"{name}.agdr.json", create_json())
    assert list_finding_codes() == ["duplicate-id"] * 2


def test_unreadable_files_do_not_pass_for_one_records_two_forms():
    write_file("log/b.agdr.json", "{")
    Path("log/a.md").write_bytes(b"\xff")
    assert [Path(row["path"]).name for row in agdr.list_records(dir="log")] == ["a.md", "b.agdr.json"]
