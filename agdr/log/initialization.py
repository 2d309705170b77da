"""Adopts a project's log, or starts one."""

import json
from collections import Counter
from pathlib import Path

from agdr_md import Dialect
from agdr_model.findings import Finding, format_count

from ..errors import create_usage_error, format_migration_hint
from ..formats import resolve_dialect
from ..io.discovery import discover_records
from ..io.journal import recover_directories
from ..io.paths import StrPath, get_relative_path, is_inside
from ..io.writing import write_file
from ..lint.baseline import BASELINE_FILE_NAME
from ..lint.validation import validate
from ..runner import SERIAL_RUNNER, Runner
from ..settings import SETTINGS_FILE_NAME, Settings
from .catalog import read_entries
from .decision_log import DecisionLog
from .index_file import find_index_file
from .templates import stage_starter_files
from .transaction import Change, open_log_transaction

_STARTER_DIRECTORY = Path(__file__).parent / "starters"
_SKILL_PATH = Path(".agents/skills/agdr/SKILL.md")
_MAX_SEARCHED_FILES = 2_000
_MIN_EVIDENCE = 3
_MIN_SHARE = 0.8  # of the records, in the directory that is taken for the log
_CI_HINT = "In CI, add a step that runs `agdr validate`. On GitHub, `--format github` adds annotations."


def init(
    *,
    dir: StrPath | None = None,
    dialect: str | None = None,
    skill: bool = False,
    runner: Runner = SERIAL_RUNNER,
) -> Change:
    """Write the settings and a baseline for the project's log, or start a log. No existing file changes."""
    settings = Settings.find()
    if dir and not is_inside(Path(dir), settings.root):
        settings = Settings.find(dir)
    root = settings.root
    recover_directories([root])
    named_dialect = resolve_dialect(dialect, settings.registry) if dialect else None
    directory = Path(dir) if dir else settings.find_log_directory() or _search_log_directory(settings, runner)
    _refuse_other_settings(settings, directory, named_dialect)
    changed: list[Path] = []
    messages = []
    findings: list[Finding] = []
    log = DecisionLog(directory, settings, runner) if directory and directory.exists() else None
    if log and log.catalog.entries:
        messages.append(
            f"Found {format_count(len(log.catalog.entries), 'record')} in {log.directory}, mostly in the "
            f"{log.dialect.name} dialect."
        )
        if named_dialect and named_dialect.base_name != log.dialect.base_name:
            hint = format_migration_hint(log.directory, named_dialect.name)
            raise create_usage_error(f"the log is in the {log.dialect.name} dialect", hint)
    else:
        named_dialect = (
            named_dialect
            or (log and log.detect_dialect())
            or settings.registry.get_dialect(settings.dialect or "agdr")
        )
        directory = directory or root / named_dialect.default_directory
        messages.append(
            f"Started a log in {directory}, in the {named_dialect.name} dialect. `agdr new TITLE` adds a "
            "record."
        )
        changed += _start_log(directory, named_dialect, settings, runner)
    directory = log.directory if log else directory or root
    if not settings.file:
        changed.append(root / SETTINGS_FILE_NAME)
        write_file(changed[-1], _format_settings(get_relative_path(directory, root), named_dialect))
        settings = Settings.find(root)
    if not (root / BASELINE_FILE_NAME).exists(follow_symlinks=False):
        report = validate(
            None if settings.dir else directory, write_baseline=True, settings=settings, runner=runner
        )
        findings += report.findings
        changed += [path for path in [root / BASELINE_FILE_NAME] if path.exists()]
        if report.known_count:
            messages.append(
                f"The baseline has {format_count(report.known_count, 'known finding')}, so only new ones "
                "fail `agdr validate`. `agdr validate --no-baseline --statistics` counts them."
            )
    if skill and not (root / _SKILL_PATH).exists(follow_symlinks=False):
        changed.append(root / _SKILL_PATH)
        write_file(changed[-1], (_STARTER_DIRECTORY / "SKILL.md").read_text(encoding="utf-8"))
    messages.append(_CI_HINT)
    return Change(
        settings.file or root / SETTINGS_FILE_NAME,
        changed,
        findings,
        messages if changed else ["The project is set up already; nothing changed."],
    )


def _refuse_other_settings(settings: Settings, directory: Path | None, dialect: Dialect | None) -> None:
    """Raise `AgdrError` if the existing settings, which `init` never changes, name another log or dialect."""
    if settings.dir and directory and directory.resolve() != settings.dir.resolve():
        raise create_usage_error(f"the project's log is {settings.dir}", f"change dir in {settings.file}")
    if settings.dialect and dialect and dialect.name != settings.dialect:
        raise create_usage_error(
            f"the project's dialect is {settings.dialect}", f"change dialect in {settings.file}"
        )


def _start_log(directory: Path, dialect: Dialect, settings: Settings, runner: Runner) -> list[Path]:
    """Write the index and the templates of an empty log, unless it has an index. Return the written files."""
    with open_log_transaction(directory, runner, "init", settings=settings, new_log_dialect=dialect) as log:
        log.dialect = dialect
        if find_index_file(log).exists():
            return []
        stage_starter_files(log)
        return log.commit_changes(directory).changed


def _search_log_directory(settings: Settings, runner: Runner) -> Path | None:
    """Return the deepest directory that has nearly all of the project's records, wherever it is."""
    sources = [
        source
        for source in discover_records(settings.root, settings).sources
        if not (source.line and source.is_json)
    ]
    sources.sort(key=lambda source: not (source.file_name.id or source.file_name.date))
    entries = read_entries(sources[:_MAX_SEARCHED_FILES], settings, runner)
    # A numbered or dated name alone is not enough here: release notes and blog posts have those too.
    entries = [entry for entry in entries if entry.summary.evidence >= _MIN_EVIDENCE]
    if not entries:
        return None
    if len({entry.path for entry in entries}) == 1 and entries[0].source.line:
        return entries[0].path
    counts = Counter(
        directory
        for entry in entries
        for directory in (entry.log_directory, *entry.log_directory.parents)
        if is_inside(directory, settings.root)
    )
    return max(
        (directory for directory, count in counts.items() if count >= _MIN_SHARE * len(entries)),
        key=lambda directory: len(directory.resolve().parts),
    )


def _format_settings(directory: str, dialect: Dialect | None) -> str:
    lines = ["# The settings of agdr.", f"dir = {json.dumps(directory, ensure_ascii=False)}"]
    if dialect:
        lines.append(f"dialect = {json.dumps(dialect.name, ensure_ascii=False)}")
    return "\n".join(lines) + "\n"
