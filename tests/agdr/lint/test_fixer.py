import re

import pytest
from samples import (
    AGENT_FILLS,
    LOOSE,
    PLAIN,
    list_changed_lines,
    list_codes,
    read_text,
    replace_once,
    set_key,
    snapshot_files,
    write_file,
)

import agdr


def test_fix_completes_the_frontmatter_the_y_statement_and_the_options():
    file = write_file("AgDR-0007-sign-webhooks.md", LOOSE)
    (outcome,) = agdr.fix(file, fill=AGENT_FILLS)
    assert read_text(file).startswith(
        "---\nid: AgDR-0007\ntimestamp: 2026-04-14T00:00:00Z\nagent: unknown\nmodel: unknown\n"
        "trigger: user-prompt\nstatus: executed\n---\n\n# AgDR-0007 — Sign webhooks with HMAC\n"
    )
    assert "our customers, I decided to sign" in read_text(file)
    assert "\n## Options Considered\n" in read_text(file)
    assert [item.code for item in outcome.findings if item.severity == "error"] == []
    assert agdr.compare(agdr.load(file), agdr.loads(LOOSE, fill=AGENT_FILLS)) == []
    assert [item.state for item in agdr.fix(file, fill=AGENT_FILLS)] == ["unchanged"]


@pytest.mark.parametrize(
    ("line", "fixed"),
    [
        ("note: ADR-7: Search", 'note: "ADR-7: Search"'),
        ("status: Approved", "status: executed\noriginal-status: Approved"),
        ("id: agdr-1", "id: AgDR-0001"),
    ],
)
def test_fix_repairs_a_frontmatter_line(cli, line, fixed):
    file = write_file("AgDR-0001-a.md", set_key(line))
    assert cli("fix", file).status == 0
    assert read_text(file) == replace_once(set_key(line), line, fixed)


def test_fix_leaves_a_key_that_is_repeated_to_a_person(cli):
    text = replace_once(PLAIN, "status: executed", "status: executed\nstatus: proposed")
    assert cli("fix", write_file("AgDR-0001-a.md", text), "--format", "json").codes == ["duplicate-key"]
    assert read_text("AgDR-0001-a.md") == text


def test_fix_with_diff_writes_nothing(cli):
    text = replace_once(PLAIN, "## Decision", "## DECISION")
    assert "\n-## DECISION\n+## Decision\n" in cli("fix", write_file("AgDR-0001-a.md", text), "--diff").out
    assert read_text("AgDR-0001-a.md") == text


def test_a_wrapped_y_statement_keeps_its_marks_when_it_is_joined():
    joined = replace_once(PLAIN, "jobs lost on restart", "`jobs` **lost** on restart")
    file = write_file("AgDR-0001-a.md", joined.replace(" `jobs` ", "\n> `jobs`\n> "))
    list(agdr.fix(file))
    assert read_text(file) == joined


def test_a_banner_does_not_become_the_y_statement_when_the_frontmatter_is_completed():
    text = re.sub(
        r"> In the context.*",
        "> Renumbered after\n> a `merge`.",
        replace_once(PLAIN, "agent: claude-code\n", ""),
    )
    path = write_file("AgDR-0001-a.md", text)
    list(agdr.fix(path, fill=AGENT_FILLS))
    assert list_changed_lines(text, read_text(path)) == ["+ agent: unknown", "+ > [!NOTE]"]


def test_the_y_statement_moves_above_a_banner_in_one_run():
    path = write_file(
        "AgDR-0001-a.md",
        replace_once(PLAIN, "> In the context", "> **Note:** draft.\n>\n> See below.\n\n> In the context"),
    )
    (outcome,) = agdr.fix(path)
    assert (outcome.findings, "Postgres\n\n> In the context" in read_text(path)) == ([], True)


def test_a_title_in_the_frontmatter_gets_its_heading():
    path = write_file(
        "AgDR-0001-a.md", set_key("title: Queue", replace_once(PLAIN, "# Queue exports in Postgres\n\n", ""))
    )
    (outcome,) = agdr.fix(path)
    assert (outcome.findings, "title: Queue\n---\n\n# Queue\n" in read_text(path)) == ([], True)


def test_unsafe_fixes_rename_files_with_the_links_to_them():
    short = write_file("docs/agdr/AgDR-1-queue.md", PLAIN)
    guide = write_file("guide.md", "See [it](docs/agdr/AgDR-1-queue.md).\n")
    list(agdr.fix())
    assert short.exists()
    assert list_codes(agdr.Report.of(agdr.fix(unsafe_fixes=True)).findings) == ["renamed"]
    assert read_text(guide) == "See [it](docs/agdr/AgDR-0001-queue.md).\n"
    assert agdr.validate().ok


def test_a_y_statement_after_a_custom_section_moves_under_the_title():
    history = "## Revision history\n\n- First draft\n\n"
    path = write_file("docs/agdr/AgDR-0001-queue.md", PLAIN.replace("> In the", f"{history}> In the"))
    list(agdr.fix())
    assert read_text(path) == PLAIN.replace("## Options", f"{history}## Options")


def test_a_rename_keeps_the_suffix_and_a_dry_run_changes_nothing():
    write_file("docs/agdr/AgDR-0001-Queue_Exports.markdown", PLAIN)
    readme = write_file("README.md", "[Queue](docs/agdr/AgDR-0001-Queue_Exports.markdown)\n")
    write_file("docs/agdr/.a.agdr-tmp", "")
    files = snapshot_files(".")
    list(agdr.fix(diff=True, unsafe_fixes=True))
    assert snapshot_files(".") == files
    list(agdr.fix(unsafe_fixes=True))
    assert read_text(readme) == "[Queue](docs/agdr/AgDR-0001-queue-exports.markdown)\n"
    assert read_text("docs/agdr/AgDR-0001-queue-exports.markdown") == PLAIN


def test_a_title_in_a_blockquote_becomes_the_first_line():
    title = "# Queue exports in Postgres"
    path = write_file("AgDR-0001-a.md", replace_once(PLAIN, title, f"> **Note:** draft.\n>\n> {title}"))
    (outcome,) = agdr.fix(path)
    assert outcome.findings == []
    assert read_text(path) == replace_once(PLAIN, "## Options", "> **Note:** draft.\n\n## Options")


def format_table(*names):
    return "| Option | Pros | Cons |\n|---|---|---|\n" + "".join(
        f"| {name} | Fast | Large |\n" for name in names
    )


HEADER = PLAIN.partition("## Options")[0]
QUEUES, CACHES = format_table("Redis", "NATS"), format_table("Valkey", "Memcached")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            f"## Decision\n\n### Queue\n\n**Options**:\n\n{QUEUES}\n**Decision**: NATS, because it is "
            "small.\n\n"
            f"### Cache\n\nValkey.\n\n**Options**:\n\n{CACHES}",
            f"## Options Considered\n\n### Options: Queue\n\n{QUEUES}\n### Options: Cache\n\n{CACHES}\n"
            "## Decision\n\n### Queue\n\n**Decision**: NATS, because it is small.\n\n### Cache\n\nValkey.\n",
        ),
        (
            f"## Decision A: queue\n\n### Options\n\n{QUEUES}\n### Choice\n\nNATS, because it is small.\n\n"
            f"## Decision B: cache\n\n### Options\n\n{CACHES}\n### Choice\n\nValkey.\n",
            f"## Options Considered\n\n### Options: Decision A: queue\n\n{QUEUES}\n"
            f"### Options: Decision B: cache\n\n{CACHES}\n## Decision\n\n### Decision A: queue\n\n"
            "#### Choice\n\nNATS, because it is small.\n\n### Decision B: cache\n\n#### Choice\n\nValkey.\n",
        ),
        (
            f"## Decision\n\nNATS, because it is small.\n\n### Options considered\n\n{QUEUES}",
            f"## Options Considered\n\n{QUEUES}\n## Decision\n\nNATS, because it is small.\n",
        ),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_options_that_are_nested_in_the_decision_move_to_their_own_section(body, expected, newline):
    path = write_file("AgDR-0001-a.md", (HEADER + body).replace("\n", newline))
    (outcome,) = agdr.fix(path)
    assert (outcome.findings, read_text(path)) == ([], (HEADER + expected).replace("\n", newline))
    assert agdr.compare(agdr.load(path), agdr.loads(HEADER + body)) == []


def test_nested_options_stay_if_text_follows_them():
    text = f"{HEADER}## Decision\n\n### Options\n\n{QUEUES}\nWe choose NATS, because it is small.\n"
    path = write_file("AgDR-0001-a.md", text)
    list(agdr.fix(path))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Options Considered", "Options Considered\n---"),
        ("# Queue exports in Postgres\n\n", "> # Queue exports in Postgres\n>\n"),
    ],
)
def test_an_underlined_or_quoted_heading_becomes_a_plain_one(old, new):
    path = write_file("AgDR-0001-a.md", replace_once(PLAIN, old, new))
    list(agdr.fix(path))
    assert read_text(path) == PLAIN
