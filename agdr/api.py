"""Loads and dumps records. These calls return no findings, so they raise where content would be lost."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Literal, overload

from agdr_md import Document, decode_document
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, create_exception, raise_on_content_loss
from agdr_model.record import PartialRecord, Record, convert_to_strict, revalidate_record

from .conversion.fills import Fills, parse_fills
from .conversion.text import ConversionOptions, convert_document, parse_single_record, prepare_document
from .errors import attach_path_on_error
from .formats import JSON, MARKDOWN, get_suffix_format
from .io.batches import is_single_record
from .io.discovery import discover_records
from .io.paths import Paths, StrPath, convert_to_paths
from .io.reading import read_text
from .io.writing import write_file
from .settings import Settings

type FillValues = Mapping[str, str] | None
type ErrorHandler = Callable[[AgdrError], object] | None


def _build_record(
    document: Document, fills: Fills, path: Path | None, settings: Settings, *, partial: bool
) -> PartialRecord:
    document, _ = prepare_document(
        document, ConversionOptions(settings.registry, fills=fills, partial=partial), None, path
    )
    return document.build_record() if partial else convert_to_strict(document.build_record())


@overload
def loads(
    text: str,
    format: str | None = None,
    *,
    fill: FillValues = None,
    partial: Literal[False] = False,
    settings: Settings | None = None,
) -> Record: ...
@overload
def loads(
    text: str,
    format: str | None = None,
    *,
    fill: FillValues = None,
    partial: bool,
    settings: Settings | None = None,
) -> PartialRecord: ...
def loads(
    text: str,
    format: str | None = None,
    *,
    fill: FillValues = None,
    partial: bool = False,
    settings: Settings | None = None,
) -> PartialRecord:
    """Return the record in `text`, whose format is detected unless named.

    With `partial` it may be incomplete.
    """
    settings = settings or Settings.find()
    document = parse_single_record(text, None, format, settings.registry)
    return _build_record(document, parse_fills(fill, settings.registry), None, settings, partial=partial)


@overload
def load(
    path: StrPath,
    format: str | None = None,
    *,
    fill: FillValues = None,
    partial: Literal[False] = False,
    settings: Settings | None = None,
) -> Record: ...
@overload
def load(
    path: StrPath,
    format: str | None = None,
    *,
    fill: FillValues = None,
    partial: bool,
    settings: Settings | None = None,
) -> PartialRecord: ...
def load(
    path: StrPath,
    format: str | None = None,
    *,
    fill: FillValues = None,
    partial: bool = False,
    settings: Settings | None = None,
) -> PartialRecord:
    """Return the record in the file at `path`. With `partial` it may be incomplete."""
    file = Path(path)
    settings = settings or Settings.find_for_paths(file)
    with attach_path_on_error(file):
        document = parse_single_record(read_text(file), file, format, settings.registry)
        return _build_record(document, parse_fills(fill, settings.registry), file, settings, partial=partial)


@overload
def load_all(
    paths: Paths,
    *,
    fill: FillValues = None,
    partial: Literal[False] = False,
    on_error: ErrorHandler = None,
    settings: Settings | None = None,
) -> Iterator[Record]: ...
@overload
def load_all(
    paths: Paths,
    *,
    fill: FillValues = None,
    partial: bool,
    on_error: ErrorHandler = None,
    settings: Settings | None = None,
) -> Iterator[PartialRecord]: ...
def load_all(
    paths: Paths,
    *,
    fill: FillValues = None,
    partial: bool = False,
    on_error: ErrorHandler = None,
    settings: Settings | None = None,
) -> Iterator[PartialRecord]:
    """Yield the records in files, directories and JSON Lines.

    `on_error` takes the error of each invalid one.
    """
    paths = convert_to_paths(paths)
    settings = settings or Settings.find_for_paths(paths)
    discovered = discover_records(paths, settings)
    discovered.select_one_form()
    fills = parse_fills(fill, settings.registry).prepare_batch(
        discovered.sources, is_single_record=is_single_record(discovered.sources)
    )
    for source in discovered.sources:
        try:
            document = source.parse_record()
            record = document and _build_record(document, fills, source.path, settings, partial=partial)
        except AgdrError as error:
            located_error = AgdrError(source.locate_findings(error.findings))
            if not on_error:
                raise located_error from None
            on_error(located_error)
            continue
        if record:
            yield record


def _format_record(
    record: PartialRecord, format_name: str | None, fill: FillValues, settings: Settings
) -> str:
    """Return `record` in `format_name`, or in its own dialect if that is None."""
    document = decode_document(revalidate_record(record))
    partial = not isinstance(record, Record)
    options = ConversionOptions(
        settings.registry,
        format_name or document.dialect.name,
        fills=parse_fills(fill, settings.registry),
        partial=partial,
    )
    text, findings = convert_document(document, options)
    raise_on_content_loss(findings)
    return text


def dumps(
    record: PartialRecord, format: str = JSON, *, fill: FillValues = None, settings: Settings | None = None
) -> str:
    """Return `record` as text. `md` is AgDR for a `Record`, and its own dialect for a `PartialRecord`.

    `fill` supplies what a dialect requires beyond the fields, such as an owner.
    """
    settings = settings or (Settings() if format == JSON else Settings.find())
    return _format_record(
        record, None if format == MARKDOWN and not isinstance(record, Record) else format, fill, settings
    )


def dump(
    record: PartialRecord,
    path: StrPath,
    format: str | None = None,
    *,
    fill: FillValues = None,
    overwrite: bool = False,
    settings: Settings | None = None,
) -> None:
    """Write `record` to `path`, in the format of its suffix unless one is named.

    Markdown keeps the record's dialect.
    """
    file = Path(path)
    format_name = format or get_suffix_format(file) or JSON
    with attach_path_on_error(file):
        text = _format_record(
            record,
            None if not format and format_name == MARKDOWN else format_name,
            fill,
            settings or Settings.find_for_paths(file),
        )
    existing_text = read_text(file) if file.is_file() else None
    if existing_text not in (None, text) and not overwrite:
        raise create_exception(
            FindingCode.TARGET_EXISTS, "the file exists and would change", file, hint="pass overwrite=True"
        )
    if existing_text != text:
        write_file(file, text)
