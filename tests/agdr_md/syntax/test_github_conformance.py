"""Our rules on mistune against cmark-gfm, which is GitHub's parser."""

import html
import re

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import list_corpus_records, read_text, requires_shared

from agdr_md.syntax.block_parser import parse_blocks
from agdr_md.syntax.inline import TextExtractor

TAGS = {"item": "li", "quote": "blockquote", "code": "pre", "table": "table", "rule": "hr"}


def list_expected_blocks(markdown):
    """Return each block's tag and first line. cmark-gfm gives no usable line to a table or a paragraph."""
    page = cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_SOURCEPOS)
    tags = re.findall(r'<(li|blockquote|pre|table|hr|h\d)\b(?: data-sourcepos="(\d+))?', page)
    return [(tag, tag != "table" and int(line)) for tag, line in tags]


def list_actual_blocks(markdown):
    def iterate_blocks(blocks):
        for block in blocks:
            if tag := f"h{block.level}" if block.level else TAGS.get(block.kind):
                yield tag, tag != "table" and block.line_index + 1
            yield from iterate_blocks(block.children)

    return list(iterate_blocks(parse_blocks(markdown)[0]))


@pytest.mark.parametrize(
    "markdown",
    [
        "> quote\n## Heading\n",
        "> quote\n- item\n",
        "a | b\n-- | --\nragged\n`x | y` | z | surplus\n",
        "- item\n\n  a | b\n  -- | --\n  c | d\n",
        "a\0b\u2028c\n# Heading\n",
        "text\n2. not a list\n1. a list\n",
        "- a\n* another list\n- - -\n",
        "- a\n  ```\n  code\n  ```\ntext after the list\n2. and no item\n",
        "-\n\n  not in the item\n-     code\n",
    ],
)
def test_a_block_that_stock_mistune_misreads_is_read_as_on_github(markdown):
    assert list_actual_blocks(markdown) == list_expected_blocks(markdown) != []


@requires_shared
def test_the_blocksof_public_records_start_where_they_do_on_github():
    for path in list_corpus_records():
        body = re.sub(r"(?s)\A---\n.*?\n---\n", "", read_text(path).replace("\r\n", "\n"))
        assert list_actual_blocks(body) == list_expected_blocks(body), path


LINES = st.tuples(
    st.sampled_from(["", "", " ", "  ", "   "]),
    st.sampled_from(["", "- ", "- ", "* ", "1. ", "2. ", "10) ", "-   ", "- - "]),
    st.sampled_from(["a", "a", "b c", "", "# h"]),
).map("".join)


@settings(max_examples=400)
@given(st.lists(LINES, max_size=6).map("\n".join))
def test_lists_are_read_as_on_github(markdown):
    assert list_actual_blocks(markdown) == list_expected_blocks(markdown)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(["*", "**", "_", "__", " ", " ", "Ä", "!", "(", ")"]), max_size=12).map("".join)
)
def test_emphasis_goes_where_github_removes_it(marks):
    page = cmarkgfm.github_flavored_markdown_to_html(source := f"Ö {marks} Ö")
    assert TextExtractor().extract_inline(source) == html.unescape(re.sub("<.*?>", "", page)).strip()
