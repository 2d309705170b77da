"""Findings as text, JSON, GitHub annotations, SARIF or statistics."""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
lazy from urllib.parse import quote

from agdr_model.codes import FindingCode
from agdr_model.findings import Finding

from .. import __version__
from ..io.paths import find_repository_root, get_relative_path
from ..lint.hints import FIX_HINT, UNSAFE_FIX_HINT
from .terminal import escape_control_characters
lazy from ..lint.explanations import load_explanations

_COLOUR_BY_SEVERITY = {"error": "1;31", "warning": "33", "note": "36"}
_DIFF_CODES = (FindingCode.FIELD_DIFFERS, FindingCode.FIELD_CHANGED)


def _apply_colour(text: str, colour: str) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m"


def format_text_findings(
    findings: Sequence[Finding], *, uses_colour: bool = False, separates_files: bool = False
) -> str:
    """Return a line for each finding, those of one file together. A hint is printed only the first time."""
    file_ranks: dict[str | None, int] = {}
    for finding in findings:
        file_ranks.setdefault(finding.path, len(file_ranks))
    lines = []
    printed_hints = set()
    previous_path = findings[0].path if findings else None
    for finding in sorted(findings, key=lambda finding: file_ranks[finding.path]):
        label, message = f"{finding.severity}[{finding.code}]", escape_control_characters(finding.message)
        if uses_colour:
            label = _apply_colour(label, _COLOUR_BY_SEVERITY[finding.severity])
            if finding.code in _DIFF_CODES:
                message = re.sub(
                    r"(\[-.*?-\])|\{\+.*?\+\}",
                    lambda match: _apply_colour(match[0], "31" if match[1] else "32"),
                    message,
                )
        if separates_files and finding.path != previous_path:
            lines.append("\n")
        previous_path = finding.path
        lines.append(f"{escape_control_characters(finding.location)}: {label} {message}\n")
        if finding.hint and (finding.code, finding.hint) not in printed_hints:
            printed_hints.add((finding.code, finding.hint))
            lines.append(f"  hint: {escape_control_characters(finding.hint)}\n")
    return "".join(lines)


def format_json(value: object) -> str:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def format_statistics(findings: Sequence[Finding], format_name: str) -> str:
    """Return the number of findings with each code, and how many of them `fix` repairs."""
    counts = Counter((finding.code, finding.severity) for finding in findings)
    fixable_counts = Counter((finding.code, finding.severity, finding.hint) for finding in findings)
    rows = [
        {
            "code": code,
            "severity": severity,
            "count": count,
            "fixable": fixable_counts[code, severity, FIX_HINT],
            "unsafeFixable": fixable_counts[code, severity, UNSAFE_FIX_HINT],
        }
        for (code, severity), count in counts.most_common()
    ]
    if format_name == "json":
        return format_json(rows)
    lines = []
    for row in rows:
        remark = f"[*] {row['fixable']} fixable" if row["fixable"] else ""
        if row["unsafeFixable"]:
            remark = f"[*] {row['unsafeFixable']} fixable with --unsafe-fixes"
        lines.append(f"{row['count']:5}  {row['severity']:7}  {row['code']:22} {remark}".rstrip() + "\n")
    return "".join(lines)


def _get_repository_path(path: str | None, root: Path) -> str:
    """Return `path` relative to the repository's root, which is how GitHub identifies a file."""
    with suppress(ValueError):  # on another drive
        return get_relative_path(Path(path or ".").resolve(), root)
    return Path(path or ".").as_posix()


def _find_root() -> Path:
    directory = Path.cwd().resolve()
    return find_repository_root(directory) or directory


def _encode_command_data(text: str, special_characters: str = "%\r\n") -> str:
    return escape_control_characters(
        re.sub(f"[{special_characters}]", lambda match: f"%{ord(match[0]):02X}", text)
    )


def _format_github(findings: Sequence[Finding]) -> str:
    root = _find_root()
    lines = []
    for finding in findings:
        properties = {
            "file": _get_repository_path(finding.path, root),
            "line": str(finding.line or 1),
            "title": finding.code,
        }
        encoded_properties = ",".join(
            f"{key}={_encode_command_data(value, '%,:\r\n')}" for key, value in properties.items()
        )
        message = _encode_command_data(
            f"{finding.message}\nhint: {finding.hint}" if finding.hint else finding.message
        )
        lines.append(
            f"::{'notice' if finding.severity == 'note' else finding.severity} "
            f"{encoded_properties}::{message}\n"
        )
    return "".join(lines)


def _format_sarif_text(text: str) -> dict[str, str]:
    """SARIF §3.11.5 reserves single braces for placeholders, and §3.11.6 makes a link of `[text](target)`."""
    text = re.sub(r"\[([^\[\]]*)\](?=\()", r"\\[\1\\]", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _format_sarif(findings: Sequence[Finding]) -> str:
    root = _find_root()
    explanations = load_explanations()
    codes = sorted({finding.code for finding in findings})
    rules = [
        {
            "id": code,
            "shortDescription": _format_sarif_text(explanations[code].reason),
            "fullDescription": _format_sarif_text(explanations[code].reason),
            "help": _format_sarif_text(explanations[code].remedy),
        }
        for code in codes
    ]
    results = []
    for finding in findings:
        artifact = {
            "uri": quote(os.fsencode(_get_repository_path(finding.path, root))),
            "uriBaseId": "%SRCROOT%",
        }
        results.append(
            {
                "ruleId": finding.code,
                "ruleIndex": codes.index(finding.code),
                "level": finding.severity,
                "message": _format_sarif_text(
                    f"{finding.message} ({finding.hint})" if finding.hint else finding.message
                ),
                "locations": [
                    {
                        "physicalLocation": {
                            "artifactLocation": artifact,
                            "region": {"startLine": finding.line or 1},
                        }
                    }
                ],
            }
        )
    run = {"tool": {"driver": {"name": "agdr", "version": __version__, "rules": rules}}, "results": results}
    return format_json(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


MACHINE_REPORTERS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "json": lambda findings: format_json([finding._asdict() for finding in findings]),
    "github": _format_github,
    "sarif": _format_sarif,
}
