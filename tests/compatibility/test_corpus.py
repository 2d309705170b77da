"""The specification's examples and 500 public records, read in place."""

import json
import random
import re
import runpy
from difflib import SequenceMatcher
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from samples import (
    ADR_DIALECTS,
    AGENT_FILLS,
    SHARED,
    convert_to_json,
    convert_to_markdown,
    count_words,
    get_extension,
    list_codes,
    list_corpus_records,
    read_round_trip,
    read_text,
    remove_extension,
    requires_shared,
    snapshot_files,
    write_file,
)

import agdr

pytestmark = requires_shared
EXAMPLES = SHARED / "spec" / "examples"
APEXYARD = SHARED / "corpus" / "agdr" / "me2resh+apexyard"
LOGS = sorted([*SHARED.glob("corpus/*/*/"), *SHARED.glob("logs/*/")])
FILLS = AGENT_FILLS | {"status": "executed", "timestamp": "2026-01-01"}


def get_name(path):
    return path.name


def copy_log(directory):
    """Return a writable copy of `directory`."""
    for path, data in snapshot_files(directory).items():
        write_file("log" / path.relative_to(directory), data.decode(errors="replace"))
    return Path("log")


@pytest.fixture(scope="module")
def official():
    schema = json.loads(read_text(SHARED / "spec" / "agdr-json.schema.json"))
    return Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.md")), ids=get_name)
def test_an_official_example_gives_valid_plain_json_and_round_trips(official, path):
    value = convert_to_json(read_text(path))
    official.validate(value)
    assert not re.search(r"\*\*|`", json.dumps(remove_extension(value)))
    assert convert_to_markdown(value) == read_text(path)
    assert agdr.validate(path).ok


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("json/*.json")), ids=get_name)
def test_official_json_round_trips_equal(path):
    assert convert_to_json(agdr.convert(read_text(path)).text) == json.loads(read_text(path))


def test_the_official_pair_differs_because_its_json_paraphrases():
    report = agdr.check(*EXAMPLES.rglob("AgDR-0001-*"))
    fields = {finding.field.split("/")[1] for finding in report.findings if finding.severity == "error"}
    assert fields == {"model", "optionsConsidered", "decision", "consequences"}


@pytest.mark.parametrize("directory", LOGS, ids=get_name)
def test_every_record_round_trips_byte_for_byte(directory):
    outcomes = agdr.roundtrip_files(directory, partial=True)
    assert {outcome.state for outcome in outcomes} - {"skipped"} == {"byte-exact"}


def test_formatting_is_small_and_records_with_valid_frontmatter_need_no_partial():
    formatting = source = conforming_count = 0
    for path in list_corpus_records("agdr"):
        value, codes = read_round_trip(text := read_text(path), path)
        source += len(text.encode())
        formatting += len(json.dumps(get_extension(value).get("formatting"), ensure_ascii=False).encode())
        if not {"loose-metadata", "normalised-value", "derived-value", "invalid-yaml"} & set(codes) and (
            "missing" not in value
        ):
            conforming_count += 1
            assert convert_to_markdown(value) == text, path
    assert conforming_count > 20
    assert formatting < 0.3 * source


def test_with_fills_nearly_all_of_the_largest_log_is_valid_json(official):
    outcomes = [
        item for item in agdr.convert_files(APEXYARD, to="jsonl", fill=FILLS) if item.state != "skipped"
    ]
    assert sum(official.is_valid(json.loads(item.text)) for item in outcomes if item.text) >= 117
    for outcome in outcomes:
        assert outcome.text or all(item.field for item in outcome.findings if item.severity == "error")


def test_fix_repairs_the_largest_logs_frontmatter_and_keeps_every_word():
    before = snapshot_files(copy_log(APEXYARD))
    list(agdr.fix("log", fill=FILLS))
    after = snapshot_files("log")
    assert [
        path
        for path in before
        if set(count_words(before[path].decode()) - count_words(after[path].decode())) - {"pros", "cons"}
    ] == []
    metadata = {f"/{get_name}" for get_name in (*FILLS, "id", "session", "supersedes")}
    findings = agdr.validate("log").findings
    assert [item for item in findings if item.field in metadata and item.code.endswith("-field")] == []
    assert "fixed" not in {outcome.state for outcome in agdr.fix("log", fill=FILLS)}


@pytest.mark.parametrize("directory", sorted(SHARED.glob("corpus/agdr/*/")), ids=get_name)
def test_fix_leaves_only_errors_that_need_the_author(directory):
    list(agdr.fix(copy_log(directory), fill=FILLS, unsafe_fixes=True))
    assert {finding.code for finding in agdr.validate("log").findings if finding.severity == "error"} <= {
        "duplicate-id",
        "empty-cell",
        "invalid-field",
        "missing-because",
        "missing-field",
        "options-not-a-table",
        "placeholder",
        "y-statement-clause",
    }
    assert not any("agdr fix` repairs" in (finding.hint or "") for finding in agdr.validate("log").findings)


def test_validate_finds_the_duplicate_in_the_largest_log():
    messages = [
        finding.message for finding in agdr.validate(APEXYARD).findings if finding.code == "duplicate-id"
    ]
    assert any(message.startswith("AgDR-0095") for message in messages)


@pytest.mark.parametrize("dialect", ["agdr", *ADR_DIALECTS])
def test_a_migration_loses_no_word(dialect):
    """Each dialect takes a seventh of the corpus."""
    for path in list_corpus_records()[["agdr", *ADR_DIALECTS].index(dialect) :: 7]:
        report = agdr.roundtrip(read_text(path), dialect, partial=True, path=path)
        assert report.ok, report.findings


def test_an_update_changes_only_the_lines_of_the_edited_items():
    generator, attempt_count = random.Random(1), 0
    for path in generator.sample(list_corpus_records(), 200):
        text = read_text(path)
        value = remove_extension(convert_to_json(text, partial=True, path=path))
        field = generator.choice(["context", "consequences"])
        if len(items := value.get(field, [])) < 3:
            continue
        index, action = (
            generator.randrange(1, len(items)),
            generator.choice(["insert", "delete", "edit", "swap"]),
        )
        edited_text = " ".join(items[index - (action == "swap") : index + (action != "insert")])
        items[index - 1 : index + 1] = {
            "insert": [items[index - 1], "Zebra", items[index]],
            "delete": [items[index - 1]],
            "edit": [items[index - 1], "Zebra"],
            "swap": [items[index], items[index - 1]],
        }[action]
        target = write_file(path.name, text)
        assert agdr.Report.of(
            agdr.convert_files(write_file("a.json", value), target, update=True, partial=True)
        ).ok
        assert remove_extension(convert_to_json(read_text(target), partial=True, path=path)) == value
        old, new = text.split("\n"), read_text(target).split("\n")
        opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        lines = [line for tag, i, j, k, m in opcodes if tag != "equal" for line in old[i:j] + new[k:m]]
        visible_text = re.sub(r"(?m)^\s*```.*|`|<br ?/?>|&\w+;", "", "\n".join(lines))
        assert set(count_words(visible_text)) <= set(count_words(edited_text + " zebra")), (path, action)
        attempt_count += 1
    assert attempt_count > 100


@pytest.mark.parametrize("directory", LOGS, ids=get_name)
def test_list_index_and_graph_work_on_every_log(directory):
    copy = copy_log(directory)
    rows = agdr.list_records(dir=copy)
    assert len(rows) >= max(1, len(list(copy.glob("*[0-9][0-9]*.md"))) - 1)
    assert agdr.graph(dir=copy).count('["') == len(rows)
    assert {finding.code for finding in agdr.index(dir=copy).findings} <= {"index-left-alone"}
    assert agdr.index(dir=copy).changed == []


@pytest.mark.parametrize("directory", LOGS, ids=get_name)
def test_after_init_a_log_passes_until_an_empty_record_or_a_duplicate_is_added(directory):
    copy_log(directory)
    runner = agdr.Runner(cache=True)
    agdr.init(runner=runner)
    assert agdr.validate(runner=runner).ok
    new_path = write_file(agdr.new("Another", runner=runner).path, "")
    assert not agdr.validate(runner=runner).ok
    new_path.unlink()
    for row in [row for row in agdr.list_records(runner=runner) if row["id"]][-1:]:
        path = Path(row["path"])
        write_file(path.with_stem(f"{path.stem}-copy"), read_text(path))
        assert "duplicate-id" in list_codes(agdr.validate(runner=runner).findings)


def test_every_record_loads_as_a_typed_record_that_dumps_as_its_source():
    for path in [*list_corpus_records(), *list_corpus_records("../logs")]:
        assert agdr.dumps(agdr.load(path, partial=True), "md") == read_text(path), path


def test_the_labelled_records_are_read_accurately():
    scorer = runpy.run_path(str(SHARED / "accuracy" / "score_fields.py"))
    results = {}
    for label in map(json.loads, read_text(SHARED / "accuracy" / "labels.jsonl").splitlines()):
        path = SHARED / label["file"]
        value = convert_to_json(read_text(path), partial=True, path=path)
        results[path] = scorer["score_record"](value, label, read_text(path))
    correct_count, wrong_count = scorer["count_records"](results)
    assert correct_count >= 0.95 * len(results)
    assert wrong_count <= 0.01 * len(results)
