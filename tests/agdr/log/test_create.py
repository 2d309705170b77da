import json
import re
import subprocess
from pathlib import Path

import pytest
from samples import (
    ADR_DIALECTS,
    AGDR_COMMAND,
    PLAIN,
    collect_errors,
    create_json,
    list_finding_codes,
    read_text,
    replace_once,
    set_key,
    snapshot_files,
    write_file,
)

import agdr

NO_ID = {name: value for name, value in create_json().items() if name != "id"}


def fill_placeholders(path):
    text = read_text(path).replace("{one of the ten types}", "API").replace('"{trigger}"', "hook")
    write_file(path, re.sub(r"\{[^{}]*\}", "batching of exports", text))


@pytest.mark.parametrize("dialect", ["agdr", *ADR_DIALECTS])
def test_a_new_record_is_a_proposal_and_once_filled_in_is_valid(dialect):
    path = agdr.new("Batch the exports", dialect=dialect).path
    assert "placeholder" in list_finding_codes()
    fill_placeholders(path)
    assert list_finding_codes() == []
    assert [(row["status"], row["dialect"]) for row in agdr.list_records()] == [("proposed", dialect)]


def test_the_next_number_is_past_every_name_and_id_and_is_never_reused():
    write_file("docs/agdr/AgDR-0008-x.md", set_key("id: AgDR-0008"))
    ninth = agdr.new("A").path
    assert ninth.name == "AgDR-0009-a.md"
    ninth.unlink()
    assert agdr.new("B").path.name == "AgDR-0010-b.md"
    write_file("docs/agdr/unnumbered.md", set_key("id: AgDR-0020"))
    assert agdr.new("C").path.name == "AgDR-0021-c.md"


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("魚", "魚"),
        ("Использовать Redis", "использовать-redis"),
        ("Café déjà vu", "cafe-deja-vu"),
        ("A & C", "a-c"),
        ("../TCP/IP | *UDP*", "tcp-ip-udp"),
        ("???", "decision"),
    ],
)
def test_any_title_stays_intact_in_a_usable_file(title, slug):
    assert agdr.new(title).path == Path("docs/agdr", f"AgDR-0001-{slug}.md")
    assert agdr.list_records()[0]["title"] == title
    assert "file-name" not in list_finding_codes()


def test_the_projects_template_is_used():
    write_file(
        "adr/template.md",
        "---\nstatus: accepted\nteam: core\n---\n\n# Title\n\n## Decision Outcome\n\nOurs.\n",
    )
    text = read_text(agdr.new("Use Typst", dialect="madr").path)
    assert re.fullmatch(
        r"---\nstatus: proposed\ndate: .*\nteam: core\n---\n\n# Use Typst\n\n## .*\n\nOurs.\n", text
    )


def test_adr_dir_names_the_log():
    write_file(".adr-dir", "notes/log\n")
    assert agdr.new("A").path == Path("notes/log/0001-a.md")


def test_an_agents_json_is_numbered_and_written(cli, log):
    path = cli("new", "--from-json", "-", stdin=json.dumps(NO_ID)).out.strip()
    assert read_text(path) == replace_once(PLAIN, "AgDR-0001", "AgDR-0004")


def test_an_agents_invalid_json_writes_nothing(log):
    before = snapshot_files(log)
    errors = collect_errors(agdr.new, from_json=json.dumps(NO_ID | {"decision": "Postgres."}))
    assert ([finding.code for finding in errors], snapshot_files(log)) == (["missing-because"], before)


def test_twelve_at_once_get_twelve_numbers_and_a_complete_index():
    processes = [
        subprocess.Popen([*AGDR_COMMAND, "new", f"Title {n}"], stdout=subprocess.DEVNULL) for n in range(12)
    ]
    assert [process.wait() for process in processes] == [0] * 12
    assert [row["id"] for row in agdr.list_records()] == [f"AgDR-{n:04}" for n in range(1, 13)]
    assert agdr.index(check=True).findings == []


def test_an_id_may_be_a_number_or_one_string():
    write_file("docs/agdr/AgDR-0012-a.md", set_key("id: AgDR-0012"))
    agdr.new("Next", supersedes="12")
    assert "supersedes AgDR-0012" in agdr.show(13, brief=True)


def test_fills_replace_a_new_records_placeholders():
    file = agdr.new("A").path
    list(agdr.fix(fill={"agent": "codex", "trigger": "hook"}))
    assert 'agent: codex\nmodel: "{model}"\ntrigger: hook\nstatus:' in read_text(file)


def test_a_new_record_keeps_the_toml_frontmatter_of_its_log():
    write_file(
        "docs/adr/0001-a.md",
        '+++\ntitle = "A"\nstatus = "accepted"\n+++\n\n## Context\n\nA need.\n\n## Decision\n\nGo.\n',
    )
    assert read_text(agdr.new("Use Redis").path).startswith(
        '+++\ntitle = "2. Use Redis"\nstatus = "proposed"\n'
    )
    assert read_text("docs/adr/0002-use-redis.md").endswith("}\n")


def test_a_mapping_may_hold_option_objects():
    fields = create_json()
    fields["optionsConsidered"] = [agdr.Option(**option) for option in fields["optionsConsidered"]]
    assert len(agdr.load(agdr.new(from_json=fields).path).options_considered) == 2
