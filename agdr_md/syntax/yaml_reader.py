"""YAML entries, read from parser events so that every scalar stays the text that was typed."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ruamel.yaml import events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import YAMLError

from agdr_model import limits
from agdr_model.codes import FindingCode
from agdr_model.findings import AgdrError, Finding, create_error, create_warning, format_excerpt

from .frontmatter import FrontmatterEntry

_KEY = r"(?m)([^\W][\w .-]*?)[ \t]*:(?:[ \t]+|$)"
_ENTRY_START = r"(?m)^(?![\s#]|-\s)"
_COMMENT = r"(?<!\S)#[^\r\n]*"
_COLON = re.compile(r"[ \t]*:[ \t]*")
# `{ accepted }`, `{{date}}` and `[[Cache notes]]` are typed as text, although YAML reads collections.
_BRACKETED_TEXT = r"\{+[^{}:\n]*\w[^{}:\n]*\}+|\[\[[^\[\],\n]+\]\]"
# The C parser follows YAML 1.1, where punctuation ends an anchor's name. In YAML 1.2 whitespace does.
_ANCHOR = r"(?m)^([\w-]+: +)(&[^\s,\[\]{}]+)"
_NULLS = ("", "~", "null", "Null", "NULL")
_MAX_RECOVERED_ENTRIES = 2_000
_MAX_FINDINGS = 100


class _YamlSyntaxError(Exception):
    def __init__(self, cause: str, offset: int) -> None:
        self.cause = cause
        self.offset = offset


def _get_line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


class _EventReader:
    """Reads the entries in `text[start:end]`."""

    def __init__(self, text: str, start: int, end: int, *, keeps_brackets: bool) -> None:
        self.text, self.start, self.end = text, start, end
        self.keeps_brackets = keeps_brackets
        self.value_count = 0
        self.position = start  # the end of the last scalar; comments lie between scalars
        self.comment_spans: list[tuple[int, int]] = []
        yaml_text = text[start:end]
        if "&" in yaml_text:
            yaml_text = re.sub(_ANCHOR, lambda match: match[1] + "&".ljust(len(match[2]), "a"), yaml_text)
        # Events only: the C loader crashes when it composes deeply nested input.
        self.events: Iterator[Any] = iter(CParser(yaml_text).get_event, None)

    def read_entries(self) -> list[FrontmatterEntry]:
        try:
            return list(self._iterate_entries())
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            cause = getattr(error, "problem", None) or "it holds a control character"
            raise _YamlSyntaxError(
                cause, min(self.start + (mark.index if mark else 0), self.end - 1)
            ) from None

    def _iterate_entries(self) -> Iterator[FrontmatterEntry]:
        is_in_mapping = False
        for event in self.events:
            start = self.start + event.start_mark.index
            if isinstance(event, events.MappingStartEvent) and not is_in_mapping and not event.flow_style:
                is_in_mapping = True
            elif isinstance(event, events.ScalarEvent) and is_in_mapping:
                yield self._read_entry(event, start)
            elif isinstance(event, events.NodeEvent):
                self._read_value(event, 1)
                raise _YamlSyntaxError("expected one `key: value` per line", start)

    def _read_entry(self, key_event: Any, start: int) -> FrontmatterEntry:
        self.position = start
        self.comment_spans = []  # a comment above a key belongs to no entry
        self._read_value(key_event, 2)
        colon = _COLON.match(self.text, self.position)
        value = self._read_value(next(self.events), 2)
        end = self.text.find("\n", self.position - 1, self.end)
        if end < 0:
            end = self.end
        self._advance_position(end, end)
        line_start = self.text.rfind("\n", 0, start) + 1
        value_start = colon.end() if colon else start
        return FrontmatterEntry(key_event.value, value, line_start, value_start, end, self.comment_spans)

    def _advance_position(self, start: int, end: int) -> None:
        """Collect the comments before `start`, and continue at `end`."""
        if self.text.find("#", self.position, start) >= 0:
            comments = re.compile(_COMMENT).finditer(self.text, self.position, start)
            self.comment_spans += [comment.span() for comment in comments]
        self.position = max(self.position, end)

    def _read_value(self, event: Any, depth: int) -> Any:
        start = self.start + event.start_mark.index
        self._check_limits(event, depth, start)
        if isinstance(event, events.ScalarEvent):
            end = self.start + event.end_mark.index
            if event.style in ("|", ">"):
                start = self.text.find("\n", start)  # the header line may hold a comment
                end = start + len(self.text[start:end].rstrip())
            self._advance_position(start, end)
            return None if not event.style and event.value in _NULLS else event.value
        items = []
        while not isinstance(child := next(self.events), events.CollectionEndEvent):
            items.append(self._read_value(child, depth + 1))
        if event.flow_style:
            end = self.start + child.end_mark.index
            self._advance_position(self.start + child.start_mark.index, end)
            if self.keeps_brackets and re.compile(_BRACKETED_TEXT).fullmatch(self.text, start, end):
                return self.text[start:end]
        if isinstance(event, events.SequenceStartEvent):
            return items
        keys = items[::2]
        if not all(isinstance(key, str) for key in keys) or len(set(keys)) < len(keys):
            raise _YamlSyntaxError("a nested key occurs twice or is not a string", start)
        return dict(zip(keys, items[1::2], strict=True))

    def _check_limits(self, event: Any, depth: int, offset: int) -> None:
        self.value_count += 1
        if self.value_count > limits.YAML_VALUES:
            message = f"the record has more YAML keys and values than the limit of {limits.YAML_VALUES:,}"
        elif isinstance(event, events.AliasEvent):
            message = "YAML aliases are not supported; quote a leading *"
        elif depth > limits.DATA_DEPTH and not isinstance(event, events.ScalarEvent):
            message = f"YAML nests deeper than the limit of {limits.DATA_DEPTH}"
        else:
            return
        raise limits.create_limit_error(message, _get_line_number(self.text, offset))


def read_yaml_entries(
    text: str, start: int, end: int, *, keeps_brackets: bool = True
) -> tuple[list[FrontmatterEntry], list[Finding]]:
    """Return the entries in `text[start:end]`. Invalid YAML gives an error and entries marked invalid.

    With `keeps_brackets`, a value such as `{ accepted }` is a string.
    """
    findings: list[Finding] = []
    try:
        entries = _EventReader(text, start, end, keeps_brackets=keeps_brackets).read_entries()
    except _YamlSyntaxError as error:
        starts = {match.start() for match in re.compile(_ENTRY_START).finditer(text, start, end)}
        if len(starts) > _MAX_RECOVERED_ENTRIES:
            raise AgdrError([_create_syntax_error(error, text)]) from None
        spans = pairwise(sorted({start, *starts, end}))
        entries = [entry for span in spans for entry in _recover_entries(text, *span, findings)]
        findings = findings or [_create_syntax_error(error, text)]
    first_entries: dict[str | None, FrontmatterEntry] = {}
    for entry in entries:
        if len(findings) < _MAX_FINDINGS:
            findings += _check_entry(text, entry, first_entries.setdefault(entry.key, entry))
    return entries, findings


def _check_entry(text: str, entry: FrontmatterEntry, first_entry: FrontmatterEntry) -> Iterator[Finding]:
    if first_entry is not entry and entry.key is not None:
        first_line, line = _get_line_number(text, first_entry.start), _get_line_number(text, entry.start)
        message = f"the key {format_excerpt(entry.key)} occurs twice, on lines {first_line} and {line}"
        yield create_error(FindingCode.DUPLICATE_KEY, message, line=line, hint="keep one of them")
    if entry.comment_spans:
        start, end = entry.comment_spans[0]
        if not text[start + 1 : start + 2].isspace():
            comment = format_excerpt(text[start:end])
            message = f"YAML reads {comment} as a comment, not as part of {format_excerpt(entry.key)}"
            hint = "quote the value if it belongs there"
            yield create_warning(
                FindingCode.YAML_COMMENT, message, line=_get_line_number(text, start), hint=hint
            )


def _create_syntax_error(error: _YamlSyntaxError, text: str) -> Finding:
    message = f"the frontmatter is not YAML: {error.cause}"
    hint = "quote the value, or run `agdr fix`; --partial carries it through"
    return create_error(
        FindingCode.INVALID_YAML, message, line=_get_line_number(text, error.offset), hint=hint
    )


def _recover_entries(text: str, start: int, end: int, findings: list[Finding]) -> list[FrontmatterEntry]:
    """Read one entry of invalid YAML: as YAML if it is valid alone, or else as the text after its key."""
    try:
        return _EventReader(text, start, end, keeps_brackets=False).read_entries()
    except _YamlSyntaxError as error:
        findings.append(_create_syntax_error(error, text))
    end = start + len(re.sub(r"(?:\n#.*|\n[ \t\r]*)+\Z", "", text[start:end]))
    key = re.compile(_KEY).match(text, start, end)
    if not key:
        return [FrontmatterEntry(None, None, start, start, end, is_invalid=True)]
    lines = [line.strip() for line in text[key.end() : end].strip().split("\n")]
    value: str | list[str] = " ".join(lines)
    if lines[0].startswith("- ") and "\n" in text[start:end]:
        value = [item.replace("\n", " ") for item in "\n".join(lines)[2:].split("\n- ")]
    return [FrontmatterEntry(key[1], value, start, key.end(), end, is_invalid=True)]
