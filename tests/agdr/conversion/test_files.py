"""`agdr convert` on files, folders, standard input and JSON Lines."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import (
    FIXTURES,
    LOOSE_FILE,
    PLAIN,
    PLAIN_FILE,
    RICH,
    create_json,
    read_text,
    replace_once,
    set_key,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr


def read_relative_files(directory):
    return {path.relative_to(directory): data for path, data in snapshot_files(directory).items()}


def test_one_file_goes_to_standard_output(cli):
    assert cli("convert", PLAIN_FILE) == (0, read_text(PLAIN_FILE.with_suffix(".agdr.json")), "")


def test_standard_input_is_detected_both_ways(cli):
    assert cli("convert", "-", stdin=cli("convert", "-", stdin=RICH).out).out == RICH


def test_the_target_follows_the_suffix(cli):
    assert cli("convert", write_file("a.json", create_json()), "-o", "out/a.md").status == 0
    assert read_text("out/a.md") == PLAIN


def test_a_directory_is_mirrored_and_round_trips(cli, log):
    write_file(log / "team" / "AgDR-0001-a.md", PLAIN)
    assert cli("convert", log, "-o", "json").status == 0
    assert json.loads(read_text("json/team/AgDR-0001-a.agdr.json")) == create_json()
    assert cli("convert", "json", "-o", "back").status == 0
    assert read_relative_files(Path("back")) == read_relative_files(log)


def test_json_lines_go_both_ways(cli, log):
    lines = cli("convert", log, "--to", "jsonl").out
    assert [json.loads(line)["id"] for line in lines.splitlines()] == ["AgDR-0001", "AgDR-0002", "AgDR-0003"]
    assert cli("convert", write_file("all.jsonl", lines), "-o", "from-file").status == 0
    assert cli("convert", "-", "-o", "from-pipe", stdin=lines).status == 0
    for directory in ("from-file", "from-pipe"):
        assert sorted(snapshot_files(directory).values()) == sorted(snapshot_files(log).values())


def test_a_bad_line_names_its_number_and_stops_no_other(cli):
    lines = [json.dumps(create_json()), "{oops", json.dumps(create_json(id="AgDR-0002"))]
    run = cli("convert", write_file("all.jsonl", "\n".join(lines)), "-o", "out", "--format", "json")
    assert [(finding["code"], finding["line"]) for finding in run.findings] == [("invalid-json", 2)]
    assert (run.status, len(snapshot_files("out"))) == (1, 2)


def test_a_record_that_fails_leaves_no_file_and_names_all_that_it_lacks(cli):
    run = cli("convert", LOOSE_FILE, "-o", "a.json", "--format", "json")
    errors = [finding for finding in run.findings if finding["severity"] == "error"]
    assert [finding["field"] for finding in errors] == ["/agent", "/model", "/trigger"]
    assert "--fill agent=VALUE" in errors[0]["hint"]
    assert (run.status, Path("a.json").exists()) == (1, False)


def test_an_existing_file_is_not_overwritten_and_an_equal_one_not_touched(cli):
    target = write_file("a.json", "mine")
    assert cli("convert", PLAIN_FILE, "-o", target, "--format", "json").codes == ["target-exists"]
    assert read_text(target) == "mine"
    before = write_file(target, cli("convert", PLAIN_FILE).out).stat()
    assert cli("convert", PLAIN_FILE, "-o", target).status == 0
    assert (target.stat().st_ino, target.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_two_sources_never_write_to_one_target(cli):
    read_sources = write_file("a/AgDR-0001-x.md", PLAIN), write_file("b/AgDR-0001-x.md", RICH)
    run = cli("convert", *read_sources, "-o", "out", "--format", "json")
    assert (run.codes, snapshot_files("out")) == (["target-collision"] * 2, {})


def test_records_with_one_number_each_get_an_output(cli):
    write_file("log/AgDR-0005-a.md", PLAIN)
    write_file("log/AgDR-0005-b.md", PLAIN)
    cli("convert", "log", "-o", "out")
    assert len(snapshot_files("out")) == 2


def test_indexes_templates_and_other_files_are_skipped_and_named_on_request(cli, log):
    for name in ("README.md", "template.md", "notes.md", "package.json"):
        write_file(log / name, "{}")
    assert "3 converted, 4 skipped;" in cli("convert", log, "-o", "out").err
    assert cli("convert", log, "-o", "out", "-v").err.count("note[skipped]") == 4


def test_repeated_findings_are_grouped_and_the_summary_gives_the_next_command(cli):
    for number in range(30):
        write_file(f"log/AgDR-{number:04}-a.md", replace_once(PLAIN, "agent: claude-code\n", ""))
    assert cli("convert", "log", "-o", "out").err.splitlines()[-3:] == [
        "error[missing-field] on agent: 20 more in 20 files; -v lists them",
        "30 failed; 30 errors, 0 warnings",
        "To convert the failed records, run: agdr convert log -o out --fill agent=VALUE",
    ]


def test_strict_stops_a_record_with_a_warning(cli):
    source = write_file("a.md", set_key("status: draft"))
    assert cli("convert", source, "--strict")[:2] == (1, "")
    assert cli("convert", source, "--strict", "--ignore", "status-mapped").status == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["absent.md"],
        [FIXTURES / "agdr"],
        [FIXTURES / "agdr", "-o", "one.json"],
        [PLAIN_FILE, "--to", "yaml"],
        [PLAIN_FILE, "--fill", "status=perhaps"],
        [PLAIN_FILE, "--fill", "colour=red"],
        [PLAIN_FILE, "--fill", "agent"],
    ],
)
def test_a_usage_error_exits_2(cli, arguments):
    assert cli("convert", *arguments)[:2] == (2, "")


def test_text_that_is_not_utf8_names_the_line(cli):
    Path("a.md").write_bytes(replace_once(PLAIN, "Queue", "Café").encode("cp1252"))
    assert cli("convert", "a.md").err.startswith("a.md:10: error[invalid-encoding] the text is not UTF-8")


def test_several_processes_give_the_same_output_in_the_same_order():
    for number in range(130):
        write_file(f"log/AgDR-{number:04}-a.md", set_key(f"id: AgDR-{number:04}"))
    calls = []
    runner = agdr.Runner(workers=2, progress=lambda count, total: calls.append((count, total)))
    assert list(agdr.convert_files("log", to="jsonl", runner=runner)) == list(
        agdr.convert_files("log", to="jsonl")
    )
    assert calls[-1] == (130, 130)


def test_strict_stops_on_what_the_writer_drops(cli):
    value = json.loads(agdr.convert(RICH).text)
    del value["optionsConsidered"][1]
    target = write_file("a.md", RICH)
    run = cli("convert", write_file("a.json", value), "-o", target, "--update", "--strict")
    assert (run.status, read_text(target)) == (1, RICH)


def test_an_update_follows_content_that_was_edited_in_the_json(cli):
    edited = replace_once(agdr.convert(RICH).text, "from the help desk", "from the sales desk")
    cli("convert", write_file("a.json", edited), "-o", write_file("a.md", RICH), "--update")
    assert read_text("a.md") == replace_once(RICH, "from the help desk", "from the sales desk")


def test_a_format_that_contradicts_the_suffix_is_a_usage_error(cli):
    assert cli("convert", PLAIN_FILE, "-o", "a.json", "--to", "madr").status == 2


def test_json_lines_can_be_exported_into_their_own_directory_again(cli):
    write_file("json/AgDR-0001-a.agdr.json", create_json())
    assert [cli("convert", "json", "-o", "json/all.jsonl").status for _ in range(2)] == [0, 0]


def test_a_migration_keeps_links_to_other_files_working(cli, tmp_path_factory):
    write_file("doc/adr/img/a.png", "")
    write_file("doc/adr/b.txt", "")
    write_file("doc/adr/0001-a.md", "# 1. A\n\n## Decision\n\n![A](img/a.png) and [B](b.txt)\n")
    cli("convert", "doc/adr", "-o", "docs/new/log", "--to", "madr")
    assert "![A](img/a.png) and [B](../../../doc/adr/b.txt)" in read_text("docs/new/log/0001-a.md")
    assert Path("docs/new/log/img/a.png").exists()
    run = cli("convert", "doc/adr", "-o", tmp_path_factory.mktemp("far"), "--to", "madr", "--format", "json")
    assert run.codes == ["broken-link"]


def test_a_diff_says_where_the_last_line_has_no_end(cli):
    file = write_file("AgDR-0001-a.md", replace_once(PLAIN, "## Decision", "## DECISION").rstrip())
    assert cli("fix", file, "--diff").out.endswith("order.\n\\ No newline at end of file\n")


def test_the_summary_offers_partial_for_frontmatter_that_is_never_closed(cli):
    write_file("log/AgDR-0001-a.md", PLAIN)
    write_file("log/AgDR-0002-b.md", replace_once(PLAIN, "executed\n---\n", "executed\n"))
    assert cli("convert", "log", "-o", "out").err.endswith("agdr convert log -o out --partial\n")


def test_worker_processes_work_in_a_program_with_threads():
    for number in range(1, 81):
        write_adr(number)
    with ThreadPoolExecutor() as executor:
        report = executor.submit(agdr.validate, runner=agdr.Runner(workers=2)).result()
    assert [outcome.state for outcome in report.outcomes] == ["checked"] * 80
