"""A record that moves to another dialect and directory: its links follow, and it takes its new number."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from agdr_md import (
    Dialect,
    Document,
    FileLink,
    LinkTarget,
    WriteOptions,
    is_same_format,
    parse_document,
    rewrite_links,
    write_markdown,
)
from agdr_model.codes import FindingCode
from agdr_model.fields import SUPERSEDED
from agdr_model.findings import Finding, create_note, create_warning, format_excerpt
from agdr_model.identifiers import get_stem, parse_file_name, remove_own_id
from agdr_model.relations import SUPERSEDED_BY, Link, get_links, replace_links

from ..io.paths import (
    IMAGE_SUFFIXES,
    find_repository_root,
    format_relative_link,
    get_absolute_path,
    get_log_directory,
    get_record_key,
    is_inside,
    path_exists,
)
from ..io.sources import InputSource
from ..io.writing import write_file
from .output_plan import OutputPlan


class MigratedLinkTargets(Mapping[str, LinkTarget]):
    """The new names of one log's records. A record is read, for its title, only when a link needs it."""

    def __init__(self, plan: OutputPlan, log_directory: Path) -> None:
        self._plan, self._log_directory = plan, log_directory

    def __getitem__(self, record_id: str) -> LinkTarget:
        source = self._plan.sources_by_id[self._log_directory, record_id]
        return LinkTarget(
            self._plan.targets[source.location].name,
            remove_own_id(source.read_summary().title or "", record_id),
        )

    def __contains__(self, record_id: object) -> bool:
        return (self._log_directory, record_id) in self._plan.sources_by_id

    def __iter__(self) -> Iterator[str]:
        return (
            record_id for directory, record_id in self._plan.sources_by_id if directory == self._log_directory
        )

    def __len__(self) -> int:
        return sum(1 for _ in self)


@dataclass
class LinkMover:
    """Rewrites one record's links so that, from its new directory, they lead to the same files."""

    plan: OutputPlan
    source: InputSource
    images: dict[Path, Path] = field(default_factory=dict)  # the target of each image to copy
    findings: list[Finding] = field(default_factory=list)

    def parse_record(self, dialect: Dialect) -> Document | None:
        """Return the source with its links moved, or None if it is not a record."""
        if self.source.is_json:
            document = self.source.parse_record()
            return (
                document
                if not document or is_same_format(document.dialect, dialect)
                else self._move_json_links(document)
            )
        text = self.source.read_text()
        moved_text = self._move_links(text, moves_other_files=True)
        document = self.source._replace(text=moved_text).parse_record()
        if document and is_same_format(document.dialect, dialect) and (self.findings or moved_text != text):
            # A record that is only copied changes only its links to renamed records.
            self.findings.clear()
            self.images.clear()
            return self.source._replace(text=self._move_links(text, moves_other_files=False)).parse_record()
        return document

    def _move_json_links(self, document: Document) -> Document:
        """Links are in fields and content alike, so they are rewritten in the record's own Markdown."""
        text, writer_findings = write_markdown(
            document.record, document.extras, document.dialect, WriteOptions(partial=True)
        )
        moved_text = self._move_links(text, moves_other_files=True)
        if moved_text == text:
            return document
        moved = parse_document(moved_text, self.source.path, document.dialect)
        return Document(
            moved.record, moved.extras, document.source_map, [*document.findings, *writer_findings]
        )

    def _move_links(self, text: str, *, moves_other_files: bool) -> str:
        old_directory, new_directory = self.source.path.parent, self.plan.targets[self.source.location].parent

        def move_link(link: FileLink) -> FileLink:
            file = old_directory / unquote(link.path)
            if link.is_wikilink and file.suffix.lower() not in IMAGE_SUFFIXES:
                target = self.plan.migrated_targets.get(
                    get_record_key(old_directory / link.path.rpartition("/")[2])
                )
                return link._replace(path=get_stem(target.name)) if target else link
            if target := self.plan.migrated_targets.get(get_record_key(file)):
                prefix = "./" if link.path.startswith("./") else ""
                return link._replace(path=prefix + format_relative_link(target, new_directory))
            if not moves_other_files or not path_exists(file):
                return link
            new_file = self._locate_file(file, Path(os.path.normpath(new_directory / unquote(link.path))))
            if not new_file:
                message = (
                    f"the link to {format_excerpt(link.path, 100)} leads to no file from {new_directory}, "
                    "outside the project"
                )
                line = (
                    self.source.line if self.source.is_json else text.count("\n", 0, text.find(link.path)) + 1
                )
                self.findings.append(
                    create_warning(FindingCode.BROKEN_LINK, message, line=line, hint="copy the file too")
                )
            elif get_absolute_path(new_file) != get_absolute_path(new_directory / unquote(link.path)):
                return link._replace(
                    path=format_relative_link(new_file, new_directory)
                    + ("/" if link.path.endswith("/") else "")
                )
            return link

        return rewrite_links(text, move_link)

    def _locate_file(self, file: Path, unchanged_target: Path) -> Path | None:
        """Return the file that a link to `file` should lead to after the move, or None if there is none."""
        log_root = self.source.root or self.source.path.parent
        if (
            self.plan.output_directory
            and file.suffix.lower() in IMAGE_SUFFIXES
            and file.is_file()
            and is_inside(file, log_root)
        ):
            copy = self.plan.output_directory / os.path.relpath(file, log_root)
            if is_inside(copy, self.plan.output_directory) and (
                not copy.exists() or copy.read_bytes() == file.read_bytes()
            ):
                self.images[file] = copy
                return copy
        if path_exists(unchanged_target) and not file.is_file():
            return unchanged_target
        project_root = find_repository_root(self.source.path.parent.resolve()) or Path.cwd()
        if is_inside(self.plan.targets[self.source.location].parent, project_root):
            return file
        return unchanged_target if path_exists(unchanged_target) else None

    def copy_images(self) -> None:
        for image, copy in self.images.items():
            if not copy.exists():
                write_file(copy, image.read_bytes())


def renumber_for_migration(
    plan: OutputPlan, document: Document, source: InputSource, dialect: Dialect
) -> Document:
    """Return `document` with its new ids, and with a link to its successor if `dialect` has those."""
    record, target = document.record, plan.targets[source.location]
    findings = list(document.findings)
    record_id = parse_file_name(target.name).id
    if record_id != record.id:
        cause = (
            "by its date" if get_record_key(source.path) in plan.assigned_ids else "as its file name has it"
        )
        findings.append(
            create_note(
                FindingCode.NUMBERED,
                f"numbered {record_id} {cause}: {source.path.name} → {target.name}",
                line=1,
                field="/id",
            )
        )
        record = record.model_copy(update={"id": record_id})
    links = get_links(record)
    if (
        dialect.link_location
        and record.status == SUPERSEDED
        and all(link.relation != SUPERSEDED_BY for link in links)
    ):
        entry = plan.catalog.entries_by_location.get(source.location)
        links += [
            Link(SUPERSEDED_BY, successor.key)
            for successor in (plan.catalog.get_successors(entry) if entry else ())
        ]
    log_directory = get_log_directory(source.path)
    links = [
        link._replace(
            target=plan.assigned_ids.get(get_record_key(log_directory / f"{link.target}.md"), link.target)
        )
        for link in links
    ]
    if links != get_links(record):
        record = replace_links(record, links)
    return replace(document, record=record, findings=findings)
