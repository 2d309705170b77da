"""Reads and validates `agdr.toml`. This avoids Pydantic, whose import would double the time of `list`."""

import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from agdr_md import (
    BUILT_IN_NAMES,
    REJECTED,
    DialectExtension,
    DialectRegistry,
    freeze_project_words,
    normalize_phrase,
)
from agdr_model.codes import FindingCode
from agdr_model.fields import STATUSES, Section
from agdr_model.findings import AgdrError, create_exception, format_excerpt
from agdr_model.identifiers import parse_file_name

from .formats import JSON_FORMATS, MARKDOWN
from .io.paths import is_inside
from .io.reading import read_text
lazy from .conversion.fills import parse_fills

_SETTING_TYPES = {
    "dir": str, "dialect": str, "ignore": list, "fill": dict, "join-subfolders": bool,
    "per-file-ignores": dict, "vocabulary": dict, "dialects": dict,
}  # fmt: skip
_DIALECT_TYPES = {
    "extends": str,
    "file-name": str,
    "title-prefix": str,
    "required-keys": list,
    "transitions": dict,
    "template": str,
}
_SECTION_BY_KEY = {
    "context": Section.CONTEXT, "options": Section.OPTIONS, "decision": Section.DECISION,
    "consequences": Section.CONSEQUENCES, "artifacts": Section.ARTIFACTS, "status": Section.STATUS,
}  # fmt: skip
_TYPE_NAMES = {str: "a string", list: "a list of strings", dict: "a table", bool: "true or false"}
_NUMBER_FIELD = r"\{(?:digits|number)\}"


class _SettingError(Exception):
    def __init__(self, key: str, cause: str, hint: str | None = None) -> None:
        self.key, self.cause, self.hint = key, cause, hint


def read_settings_file(file: Path) -> dict[str, Any] | None:
    """Return the arguments of `Settings` in `file`, or None for a `pyproject.toml` without `[tool.agdr]`."""
    text = read_text(file).removeprefix("\ufeff")
    is_pyproject = file.name == "pyproject.toml"
    if is_pyproject and not re.search(r"tool\.\W?agdr|\[tool\]", text):
        return None
    try:
        values: Any = tomllib.loads(text)
        if is_pyproject:
            values = values["tool"].get("agdr") if isinstance(values.get("tool"), dict) else None
        if values is not None and not isinstance(values, dict):
            raise _SettingError("tool.agdr", "should be a table")
        return None if values is None else _parse_settings(values, file.parent)
    except tomllib.TOMLDecodeError as error:
        raise create_exception(
            FindingCode.INVALID_SETTING, f"not TOML: {error}", file, line=error.lineno
        ) from None
    except _SettingError as error:
        line = _find_key_line(text, error.key)
        raise create_exception(
            FindingCode.INVALID_SETTING, f"{error.key} {error.cause}", file, line=line, hint=error.hint
        ) from None


def _find_key_line(text: str, dotted_key: str) -> int | None:
    position = max(0, text.find("tool.agdr"))
    line = None
    for key in dotted_key.split("."):
        if match := re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?\s*[=.\]]").search(text, position):
            position = match.start()
            line = text.count("\n", 0, position) + 1
    return line


def _check_table(table: Mapping[str, Any], types: Mapping[str, type], prefix: str = "") -> None:
    for key, value in table.items():
        if key not in types:
            raise _SettingError(prefix + key, "is not a setting", f"the settings here are {', '.join(types)}")
        is_invalid_list = isinstance(value, list) and not all(
            isinstance(item, str) and re.search(r"\w", item) for item in value
        )
        if not isinstance(value, types[key]) or is_invalid_list:
            raise _SettingError(prefix + key, f"should be {_TYPE_NAMES[types[key]]}")


def _check_choice(key: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise _SettingError(key, f"should be one of {', '.join(choices)}, not {format_excerpt(value)}")


def _parse_codes(key: str, codes: list[str]) -> tuple[str, ...]:
    for code in codes:
        if code not in FindingCode:
            raise _SettingError(
                key, f"has {format_excerpt(code)}, which is not a finding code", "`agdr explain` lists them"
            )
    return tuple(codes)


def _parse_settings(values: dict[str, Any], root: Path) -> dict[str, Any]:
    _check_table(values, _SETTING_TYPES)
    registry = DialectRegistry(freeze_project_words(_parse_vocabulary(values.get("vocabulary", {}))))
    dialects = values.get("dialects", {})
    _check_table(dialects, dict.fromkeys(dialects, dict), "dialects.")
    registry = registry._replace(
        extensions=tuple(_parse_dialect(name, table, root, registry) for name, table in dialects.items())
    )
    if "dialect" in values:
        _check_choice("dialect", values["dialect"], registry.names)
    ignores = values.get("per-file-ignores", {})
    _check_table(ignores, dict.fromkeys(ignores, list), "per-file-ignores.")
    fill = {key: str(value) for key, value in values.get("fill", {}).items()}
    try:
        if fill:
            parse_fills(fill, registry)
    except AgdrError as error:
        raise _SettingError(
            "fill", f"is invalid: {error.findings[0].message}", error.findings[0].hint
        ) from None
    return {
        "dir": root / values["dir"] if "dir" in values else None,
        "dialect": values.get("dialect"),
        "ignore": _parse_codes("ignore", values.get("ignore", [])),
        "fill": fill,
        "join_subfolders": values.get("join-subfolders", False),
        "per_file_ignores": {
            pattern: _parse_codes(f"per-file-ignores.{pattern}", codes) for pattern, codes in ignores.items()
        },
        "registry": registry,
    }


def _parse_vocabulary(table: dict[str, Any]) -> dict[str, dict[str, list[str]]]:
    _check_table(table, {"headings": dict, "statuses": dict}, "vocabulary.")
    headings, statuses = table.get("headings", {}), table.get("statuses", {})
    _check_table(headings, dict.fromkeys(_SECTION_BY_KEY, list), "vocabulary.headings.")
    _check_table(statuses, dict.fromkeys((*STATUSES, REJECTED), list), "vocabulary.statuses.")
    _refuse_repeated_phrases(headings, "vocabulary.headings.")
    _refuse_repeated_phrases(statuses, "vocabulary.statuses.")
    for key, phrases in headings.items():
        for phrase in phrases:
            if normalize_phrase(phrase) in _SECTION_BY_KEY.keys() - {key}:
                cause = f"has {format_excerpt(phrase)}, which is the heading of another section"
                raise _SettingError(f"vocabulary.headings.{key}", cause)
    return {
        "headings": {_SECTION_BY_KEY[key].value: phrases for key, phrases in headings.items()},
        "statuses": statuses,
    }


def _refuse_repeated_phrases(table: Mapping[str, list[str]], prefix: str) -> None:
    keys_by_phrase: dict[str, str] = {}
    for key, phrases in table.items():
        for phrase in phrases:
            if (first_key := keys_by_phrase.setdefault(normalize_phrase(phrase), key)) != key:
                raise _SettingError(prefix + key, f"has {format_excerpt(phrase)}, which {first_key} has too")


def _parse_dialect(
    name: str, table: dict[str, Any], root: Path, registry: DialectRegistry
) -> DialectExtension:
    prefix = f"dialects.{name}."
    if name in (*BUILT_IN_NAMES, *JSON_FORMATS, MARKDOWN):
        raise _SettingError(f"dialects.{name}", "has the name of a built-in format")
    _check_table(table, _DIALECT_TYPES, prefix)
    _check_choice(prefix + "extends", table.get("extends", ""), BUILT_IN_NAMES)
    file_name, title_prefix = table.get("file-name"), table.get("title-prefix")
    if file_name is not None and not (
        re.fullmatch(rf"[\w-]*{_NUMBER_FIELD}[-_. ]\{{slug\}}\.mdx?", file_name)
        and parse_file_name(file_name.format(digits="0012", number="12", slug="x")).id
    ):
        raise _SettingError(
            prefix + "file-name",
            'should be like "ACME-ADR-{digits}-{slug}.md", with a prefix that ends in DR or DEC, or none',
        )
    if title_prefix and not re.fullmatch(rf"[\w \[-]*{_NUMBER_FIELD}[\] :.—–-]+", title_prefix):
        raise _SettingError(prefix + "title-prefix", 'should be like "ADR-{digits}: "')
    transitions = table.get("transitions", {})
    _check_table(transitions, dict.fromkeys(transitions, list), prefix + "transitions.")
    labels = dict.fromkeys([*transitions, *(label for targets in transitions.values() for label in targets)])
    for label in labels:
        if not registry.get_dialect(table["extends"]).get_status(label):
            raise _SettingError(
                prefix + "transitions",
                f"has the unknown status {format_excerpt(label)}",
                "add it to statuses under [vocabulary]",
            )
    return DialectExtension(
        name,
        table["extends"],
        file_name,
        title_prefix,
        tuple(table.get("required-keys", ())),
        frozendict({label: tuple(transitions.get(label, ())) for label in labels}) or None,
        _read_template(prefix + "template", table.get("template", ""), root),
    )


def _read_template(key: str, value: str, root: Path) -> str:
    """Return `value` if it is Markdown, or else the text of the project's file that it names."""
    if not value or "\n" in value:
        return value
    if not (root / value).is_file() or not is_inside(root / value, root):
        raise _SettingError(key, f"names {format_excerpt(value)}, which is not a file in the project")
    return read_text(root / value)
