"""Closes the RFC that a new record decides."""

import re
from datetime import date
from pathlib import Path

from agdr_md import Document, WriteOptions, edit_document, parse_document
from agdr_model.codes import FindingCode
from agdr_model.fields import DEPRECATED, EXECUTED
from agdr_model.findings import create_exception
from agdr_model.identifiers import get_stem

from ..errors import attach_path_on_error, create_usage_error
from ..io.paths import format_relative_link
from .transaction import LogTransaction


def read_open_rfc(log: LogTransaction, slug: str) -> tuple[Path, Document]:
    """Return the RFC `slug`. Raise `AgdrError` if the dialect has no RFCs, or it is absent or decided."""
    if not log.dialect.workflow.has_rfcs:
        raise create_usage_error(
            f"the {log.dialect.name} dialect has no RFCs", "--rfc is for the owned dialect"
        )
    path = log.directory / f"{get_stem(Path(slug).name)}.md"
    if not path.is_file():
        raise create_exception(FindingCode.UNKNOWN_RECORD, "there is no such RFC", path)
    with attach_path_on_error(path):
        document = parse_document(log.read_text(path), path, log.dialect)
    if decision := document.extras.metadata.get("decision"):
        raise create_exception(
            FindingCode.ILLEGAL_MOVE,
            f"the RFC already has the decision {decision}",
            path,
            line=document.key_lines["decision"],
        )
    return path, document


def close_rfc(
    log: LogTransaction,
    path: Path,
    document: Document,
    record_path: Path,
    record_name: str,
    *,
    is_rejected: bool,
) -> None:
    """Stage the RFC's new status, and a link to the record in its `decision` key and Decision section."""
    label = "rejected" if is_rejected else "accepted"
    record = document.record.model_copy(update={"status": DEPRECATED if is_rejected else EXECUTED})
    with attach_path_on_error(path):
        text, _ = edit_document(
            document, record, {"decision": record_path.stem, "status": None}, WriteOptions(status_label=label)
        )
    newline = "\r\n" if "\r\n" in text else "\n"
    line = (
        f"{label.capitalize()} on {date.today()}, and recorded in "
        f"[{record_name}]({format_relative_link(record_path, path.parent)})."
    )
    section = re.search(r"(?ms)^## Decision[ \t]*\r?$(.*?)(?=^#{1,2} |\Z)", text)
    if not section:
        log.texts[path] = newline.join([text.rstrip(), "", "## Decision", "", line, ""])
        return
    body = re.sub(
        r"(?s)\A(?:<(?!!--)[^<>]*>|\{[^{}]*\})\Z", "", section[1].strip()
    )  # a template's placeholder
    blocks = (newline * 2).join(
        filter(None, [section[0][: section.start(1) - section.start()].rstrip(), body, line])
    )
    log.texts[path] = (
        text[: section.start()]
        + blocks
        + newline
        + (newline if text[section.end() :] else "")
        + text[section.end() :]
    )
