"""Inputs that make our libraries slow or crash, at the size limit. Each must end in 3 s and 500 MB.

python tests/bench/pathological.py
"""

import sys
import tempfile
from pathlib import Path

from measurement import AGDR, measure_command, print_header, print_row

SIZE = (1 << 20) - 200
HEAD = "# Title\n\n## Context\n\n"
OPTIONS = "# Title\n\n## Options Considered\n\n"


def repeat_text(unit, size=SIZE):
    return unit * (size // len(unit.encode()))


def create_frontmatter(text):
    return f"---\n{text}\n---\n\n# Title\n"


MARKDOWN = {
    "alternating quotes and lists": HEAD + repeat_text("".join(f"{'> - ' * n}a\n" for n in range(65))),
    "quote and list lines in turn": HEAD + repeat_text("> a\n- b\n"),
    "nesting at the limit": HEAD + repeat_text("".join(f"{'  ' * n}- a\n" for n in range(19))),
    "a heading of spaces": f"# a{repeat_text(' ')}b\n",
    "a ragged table without outer pipes": OPTIONS
    + "Option | Pros | Cons\n--|--|--\n"
    + repeat_text("a | b\na | b | c | d\n"),
    "a table at the cell limit": OPTIONS
    + "Option | Pros | Cons\n--|--|--\n"
    + "name | one, two | three; four\n" * 13_000,
    "openers, then closers": HEAD + repeat_text("*a ", SIZE // 2) + repeat_text("a* ", SIZE // 2),
    "the same in many paragraphs": HEAD + repeat_text("*a " * 499 + "a* " * 499 + "\n\n"),
    "open brackets": HEAD + repeat_text("["),
    "unclosed links": HEAD + repeat_text("[a](b " * 400 + "\n\n"),
    "backticks": HEAD + repeat_text("`a` "),
    "runs of backticks": HEAD + "".join("`" * n + "a" for n in range(1, 1400)),
    "entities": HEAD + repeat_text("&amp;"),
    "open tags and comments": HEAD + "a" + repeat_text("<a <!-- "),
    "link definitions": HEAD + "".join(f"[a{n}]: /b\n" for n in range(75_000)),
    "short list items": HEAD + repeat_text("- a\n"),
    "one paragraph of short lines": HEAD + repeat_text("a\n    b\n"),
    "headings": HEAD + repeat_text("## Context\n"),
    "NUL and U+2028": HEAD + repeat_text("a\0\u2028"),
    "list items at the limit": HEAD + "- a *b*\n" * 29_000 + "- a\n" * 10_000,
    "sections at the limit": HEAD + "## Context\n" * 39_000,
    "options at the limit": OPTIONS + "### a\n\nPros: b · Cons: c\n\n" * 19_000,
    "emphasis at the limit": HEAD + ("_a " * 499 + "a* " * 499 + "\n\n") * 80,
    "metadata lines": "# Title\n\n" + repeat_text("Status: a\n"),
    "cells of commas": OPTIONS + "Option | Pros | Cons\n--|--|--\na | b | " + repeat_text("c, "),
    "YAML aliases": create_frontmatter(
        "a: &a [x, x]\n" + "".join(f"b{n}: &b{n} [*a, *a]\n" for n in range(40_000))
    ),
    "deep YAML": create_frontmatter("a: " + repeat_text("[")),
    "many YAML keys": create_frontmatter("".join(f"k{n}: v\n" for n in range(90_000))),
}
JSON = {
    "deep JSON": repeat_text('{"a":', 8 * SIZE),
    "a long JSON number": '{"extensions": {"a": ' + repeat_text("1", 8 * SIZE - 100) + "}}",
    "a JSON string of marks": '{"missing": [], "decision": "' + repeat_text("*_[`", 8 * SIZE - 100) + '"}',
    "JSON items at the limit": '{"missing": [], "context": [' + '"a",' * 39_000 + '"a"]}',
    "many JSON items": '{"missing": [], "context": [' + repeat_text('"a",', 8 * SIZE - 100) + '"a"]}',
}


def main():
    print_header("Pathological inputs", "Input", "Result", "Seconds", "MB")
    failure_count = 0
    with tempfile.TemporaryDirectory() as directory:
        for suffix, inputs in ((".md", MARKDOWN), (".json", JSON)):
            for name, text in inputs.items():
                (file := Path(directory, "input" + suffix)).write_text(text, encoding="utf-8")
                cost = measure_command(["timeout", "20", AGDR, "convert", file, "--partial"])
                failure_count += cost.seconds > 3 or cost.megabytes > 500
                print_row(
                    name,
                    "refused" if cost.exit_status else "converted",
                    f"{cost.seconds:.1f}",
                    f"{cost.megabytes:.0f}",
                )
    return failure_count


if __name__ == "__main__":
    sys.exit(main())
