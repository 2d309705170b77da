"""Builds a static site from a log."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import shorten

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from agdr_model.codes import FindingCode
from agdr_model.findings import create_warning
from agdr_model.identifiers import create_slug
from agdr_model.json_values import iterate_scalars
from agdr_model.relations import INVERSE_RELATIONS, SUPERSEDES

from ..errors import report_read_failure
from ..io.paths import StrPath, find_repository_root, get_record_key, get_relative_path, is_inside
from ..log.catalog import Catalog, LogEntry
from ..log.decision_log import DecisionLog, read_log
from ..log.filters import split_metadata_value
from ..log.transaction import Change
from ..runner import SERIAL_RUNNER, Runner
from .graph import collect_edges
from .rendering import BodyRenderer, RenderedBody, extract_search_text
from .site_output import SiteOutput

_TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
_ASSET_NAMES = ("site.css", "search.js")
_SEARCH_INDEX_NAME = "search-index.js"
_TAG_KEYS = ("tags", "labels", "category", "categories")
# The page shows these in its header or among its links, or they configure another site generator.
_HIDDEN_KEYS = (
    r"id|adr|agdr|title|status.*|date|timestamp|supersede.*|also-supersedes|tags|labels|categor.*"
    r"|previous-status|nav-.*|parent|grand-parent|has-children|layout|sidebar.*|slug|permalink|weight"
)
_MAX_CHAIN_LENGTH = 30
_MAX_LABEL_LENGTH = 30


@dataclass(eq=False)
class Page:
    """What the templates show of one record."""

    entry: LogEntry
    file: str
    status: str  # proposed, executed, superseded, deprecated or unknown
    label: str
    tags: list[str]
    body: RenderedBody = field(default_factory=RenderedBody)
    links: list[tuple[str, Page]] = field(default_factory=list)
    backlinks: list[Page] = field(default_factory=list)
    chain: list[Page] = field(default_factory=list)  # the oldest record first
    replacement: Page | None = None

    @property
    def title(self) -> str:
        return self.entry.title or self.entry.stem

    @property
    def name(self) -> str:
        return self.entry.name if self.entry.summary.id else ""

    @property
    def date(self) -> str:
        return self.entry.summary.date or self.entry.file_name.date or ""

    def list_metadata(self, body_text: str) -> list[tuple[str, str]]:
        """Return the label and the text of each key that the opening of `body_text` does not show."""
        opening = body_text[:3000].lower().replace(" :", ":")
        items = reversed(list(self.entry.summary.metadata.items()))
        texts = (
            (key.replace("-", " ").capitalize(), ", ".join(iterate_scalars(value)))
            for key, value in items
            if not re.fullmatch(_HIDDEN_KEYS, key)
        )
        return [(key, text) for key, text in texts if text and f"{key}: {text[:20]}".lower() not in opening]


def site(
    output: StrPath, *, title: str | None = None, dir: StrPath | None = None, runner: Runner = SERIAL_RUNNER
) -> Change:
    """Write the log as static HTML under `output`. Only files that an earlier build wrote are replaced."""
    log = read_log(dir, runner)
    project_root = find_repository_root(log.directory.resolve()) or (
        Path.cwd() if is_inside(log.directory, Path.cwd()) and not log.settings.file else log.settings.root
    )
    _exclude_outside_records(log, project_root)
    pages = _create_pages(log)
    own_pages = [page for page in reversed(pages.values()) if not page.entry.source.line]
    renderer = BodyRenderer(
        project_root,
        {get_record_key(page.entry.path): page.file for page in own_pages},
        {page.entry.stem: page.file for page in own_pages},
    )
    for page, body in zip(pages.values(), runner.map(renderer.render_body, log.catalog.entries), strict=True):
        page.body = body
    _link_pages(log.catalog, pages)
    images = {name: path for page in pages.values() for name, path in page.body.images.items()}
    directory = Path(output)
    files = SiteOutput(
        directory,
        [
            "index.html",
            *_ASSET_NAMES,
            _SEARCH_INDEX_NAME,
            *images,
            *(f"records/{page.file}" for page in pages.values()),
        ],
    )
    _write_pages(files, list(pages.values()), title or f"{project_root.resolve().name} decisions".strip())
    for name, path in (*images.items(), *((name, _TEMPLATE_DIRECTORY / name) for name in _ASSET_NAMES)):
        with report_read_failure(path):
            files.write_file(name, path.read_bytes())
    files.remove_old_files()
    return Change(directory / "index.html", files.changed_paths, log.findings)


def _exclude_outside_records(log: DecisionLog, project_root: Path) -> None:
    """Remove each record that is a symbolic link to a file outside the project, with a warning."""
    outside_paths = {
        entry.path
        for entry in log.catalog.files
        if entry.path.is_symlink()
        and not (is_inside(entry.path, project_root) or is_inside(entry.path, log.directory))
    }
    if outside_paths:
        log.catalog = log.create_catalog(
            [entry for entry in log.catalog.files if entry.path not in outside_paths]
        )
        message = "the record is a symbolic link to a file outside the project, and is not published"
        log.findings += [
            create_warning(FindingCode.UNREAD_RECORD, message, path=path) for path in sorted(outside_paths)
        ]


def _create_pages(log: DecisionLog) -> dict[LogEntry, Page]:
    pages = {}
    name_counts: Counter[str] = Counter()
    for entry in log.catalog.entries:
        stem = f"{entry.name} {entry.title}" if entry.source.line else entry.stem
        name = create_slug(f"{get_relative_path(entry.log_directory, log.directory)} {stem}", 70)
        name_counts[name] += 1
        status = entry.summary.status or "unknown"
        label = shorten(entry.status_label.capitalize(), _MAX_LABEL_LENGTH, placeholder="…")
        if log.catalog.find_current_entry(entry) and not entry.is_retired:
            status, label = "superseded", "Superseded"
        tags = dict.fromkeys(
            tag for key in _TAG_KEYS for tag in split_metadata_value(entry.summary.metadata.get(key))
        )
        file = f"{name}.html" if name_counts[name] == 1 else f"{name}.{name_counts[name]}.html"
        pages[entry] = Page(
            entry,
            file,
            "executed" if status == "proposed" and not entry.is_pending else status,
            label,
            list(tags),
        )
    return pages


def _link_pages(catalog: Catalog, pages: dict[LogEntry, Page]) -> None:
    predecessors = defaultdict(list)
    for origin, relation, target in collect_edges(catalog):
        pages[origin].links.append((relation.replace("-", " ").capitalize(), pages[target]))
        if inverse := INVERSE_RELATIONS.get(relation):
            pages[target].links.append((inverse.replace("-", " ").capitalize(), pages[origin]))
        else:
            pages[target].backlinks.append(pages[origin])
        if relation == SUPERSEDES:
            predecessors[origin].append(target)
    pages_by_file = {page.file: page for page in pages.values()}
    for entry, page in pages.items():
        for target_page in (pages_by_file[file] for file in sorted(page.body.linked_pages)):
            if target_page is not page and page not in target_page.backlinks:
                target_page.backlinks.append(page)
        later_entries = catalog.list_later_entries(entry)
        earlier_entries = [entry]
        for earlier in earlier_entries:
            earlier_entries += [other for other in predecessors[earlier] if other not in earlier_entries][
                : _MAX_CHAIN_LENGTH - len(earlier_entries)
            ]
        if later_entries or len(earlier_entries) > 1:
            page.chain = [
                pages[other]
                for other in dict.fromkeys([*reversed(earlier_entries), *later_entries[:_MAX_CHAIN_LENGTH]])
            ]
        if replacement := catalog.find_current_entry(entry) or (
            later_entries[-1] if later_entries and entry.is_retired else None
        ):
            page.replacement = pages[replacement]


def _write_pages(files: SiteOutput, pages: list[Page], site_title: str) -> None:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATE_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["site_title"] = site_title
    record_template = environment.get_template("record.html")
    with TemporaryFile() as search_index:
        search_index.write(b"const RECORD_TEXTS = [\n")
        for previous, page, following in zip([None, *pages], pages, [*pages[1:], None], strict=False):
            body_html = page.body.html
            body_text = extract_search_text(body_html)
            metadata = page.list_metadata(body_text)
            text = record_template.render(
                page=page, body=Markup(body_html), metadata=metadata, previous=previous, next=following
            )
            files.write_file(f"records/{page.file}", text.encode(errors="replace"))
            search_text = " ".join([body_text, *(text for _, text in metadata)])
            search_index.write(f"{json.dumps(search_text, ensure_ascii=False)},\n".encode(errors="replace"))
        search_index.write(b"];\n")
        files.write_stream(_SEARCH_INDEX_NAME, search_index)
    status_counts = Counter(page.label for page in pages if page.label)
    tag_counts = Counter(tag for page in pages for tag in page.tags)
    overview = environment.get_template("index.html").render(
        pages=pages,
        statuses=status_counts.most_common(),
        tags=sorted(tag_counts.items(), key=lambda item: item[0].lower()),
    )
    files.write_file("index.html", overview.encode(errors="replace"))
