from pathlib import Path

import pytest
from samples import (
    ADR_DIALECTS,
    AGENT_FILLS,
    DIALECT_FILLS,
    FIXTURES,
    PLAIN,
    RICH,
    collect_errors,
    convert_to_json,
    list_finding_codes,
    read_text,
    set_key,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr


def get_fixture_path(dialect):
    return min((FIXTURES / dialect).glob("*.md"))


def migrate_log(source, output, dialect, **options):
    report = agdr.Report.of(agdr.convert_files(source, output, to=dialect, fill=DIALECT_FILLS, **options))
    assert report.ok
    return report


@pytest.mark.parametrize("dialect", ADR_DIALECTS)
def test_a_log_is_written_as_the_golden_file_and_converts_back(log, dialect):
    min(log.iterdir()).unlink()
    before = snapshot_files(log)
    migrate_log(log, "there", dialect)
    (golden,) = (FIXTURES / "written" / dialect).iterdir()
    assert read_text(Path("there", golden.name)) == read_text(golden)
    migrate_log("there", "back", "agdr")
    # The superseded record has gained the link to its successor.
    assert {finding.field for finding in agdr.check(log, "back").findings if finding.severity == "error"} == {
        "/related"
    }
    assert snapshot_files(log) == before


@pytest.mark.parametrize("target", ["agdr", *ADR_DIALECTS])
@pytest.mark.parametrize("source", ADR_DIALECTS)
def test_any_dialect_goes_through_any_other_without_loss(source, target):
    report = agdr.roundtrip(
        read_text(get_fixture_path(source)), target, partial=True, path=get_fixture_path(source)
    )
    assert report.verdict in ("byte-exact", "information-preserving")


def test_what_the_target_requires_is_missing_and_not_invented():
    assert [finding.field for finding in collect_errors(agdr.convert, RICH, "owned")] == ["/owner"]
    errors = collect_errors(
        agdr.convert,
        read_text(get_fixture_path("madr")),
        "agdr",
        fill=AGENT_FILLS,
        path=get_fixture_path("madr"),
    )
    assert [finding.field for finding in errors] == ["/yStatement"]


def test_a_section_that_the_target_would_read_as_a_field_is_renamed():
    text = agdr.convert(set_key("status: proposed") + "\n## Validation\n\nBy hand.\n", "madr").text
    assert "\n## Note: Validation\n\nBy hand.\n" in text


def test_records_named_by_date_are_numbered_in_order_and_their_links_follow():
    text = read_text(get_fixture_path("madr"))
    write_file(
        "log/20260301-second.md", text + "\n## Links\n\n* Supersedes [the first](2026-01-15-first.md)\n"
    )
    write_file("log/2026-01-15-first.md", text)
    report = migrate_log("log", "out", "nygard")
    assert [
        finding.message.partition(": ")[2] for finding in report.findings if finding.code == "numbered"
    ] == [
        "2026-01-15-first.md → 0001-first.md",
        "20260301-second.md → 0002-second.md",
    ]
    assert "\nsupersedes: 0001-first\n" in read_text("out/0002-second.md")
    assert "2026-01-15-first" not in read_text("out/0002-second.md")


def test_a_title_that_opens_with_a_number_stays_readable_in_madr():
    text = agdr.convert(PLAIN.replace("Queue exports in Postgres", "3. Queue"), "madr").text
    assert "\n# 3\\. Queue\n" in text
    assert convert_to_json(text)["title"] == "3. Queue"


def test_a_fence_that_is_never_closed_hides_nothing_after_a_migration():
    text = "# A\n\n## Decision Outcome\n\nB.\n\n## Pros and Cons of the Options\n\n### B\n\n```toml\nx\n"
    assert agdr.roundtrip(text, "nygard", partial=True).verdict == "information-preserving"


def test_images_and_wikilinks_follow_a_migration():
    for name in ("a b.png", "c.png"):
        write_file(f"doc/adr/img/{name}", "Image")
    write_adr(1)
    write_adr(2, body='![x](<img/a b.png>) <img srcset="img/c.png"> [[0001-record]]')
    assert "placeholder" not in list_finding_codes()
    migrate_log("doc/adr", "out", "quickref", partial=True)
    assert "[[ADR-0001-record]]" in read_text("out/ADR-0002-record.md")
    assert sorted(path.name for path in Path("out/img").iterdir()) == ["a b.png", "c.png"]


def test_bracketed_yaml_values_are_read_or_carried_as_typed():
    text = (
        "---\nstatus: { accepted }\nrelated:\n  - [[Cache notes]]\n---\n\n# T\n\n## Decision Outcome\n\nGo.\n"
    )
    migrated = agdr.convert(text, "nygard", partial=True).text
    assert "status: accepted\n" in migrated
    assert '"[[Cache notes]]"' in migrated


def test_a_superseded_record_names_its_successor_in_the_batch(log):
    migrate_log(log, "out", "madr")
    assert "status: superseded by ADR-0003\n" in read_text("out/0002-cache-prices-in-memory.md")


def test_options_without_pros_and_cons_do_not_become_empty_cells():
    text = "# T\n\n## Considered Options\n\n* Redis\n* NATS\n\n## Decision Outcome\n\nGo.\n"
    assert "|" not in agdr.convert(text, "agdr", partial=True).text


@pytest.mark.parametrize("markup", ["![[img/a.png]]", "<img src=img/a.png>", '<video poster="img/a.png">'])
def test_an_image_in_other_markup_is_copied(markup):
    write_adr(1, body=f"Go.\n\n## Diagram\n\n{markup}")
    write_file("doc/adr/img/a.png", "image")
    list(agdr.convert_files("doc/adr", "decisions", to="madr", partial=True))
    assert read_text("decisions/img/a.png") == "image"
