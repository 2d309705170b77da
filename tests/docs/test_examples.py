"""Run the examples in the README, the docs and `tests/docs/workflows`. Each page starts beside `fixtures`.

console       `$ command`, then its output and, unless it is 0, `[exit N]`
pycon         a doctest
python        code that must run
… file=PATH   written to that file
… shows=PATH  must be that file's text

In output, `...` stands for any text and `YYYY-MM-DD` for a date.
"""

import doctest
import re
import shutil

import pytest
from reference_pages import GENERATORS
from samples import FIXTURES, ROOT, read_text, run_shell, write_file

DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [*DOCS, *sorted(ROOT.glob("tests/docs/workflows/*.md"))]
BLOCK = re.compile(r"^(`{3,})(\w+)(?: (file|shows)=(\S+))?\n(.*?)^\1$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
RUNNABLE = [page for page in PAGES if re.search(r"```(?:console|py)|shows=", read_text(page))]


def matches_expected_output(expected, output):
    pattern = re.escape(expected).replace(r"\.\.\.", ".*").replace(r"YYYY\-MM\-DD", r"\d{4}-\d\d-\d\d")
    return re.fullmatch(pattern, output, re.S) and ("[exit" in expected) == ("[exit" in output)


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_examples_of_a_page_give_what_it_shows(page):
    text, names = read_text(page), {}
    for tool in ("git", "jq"):
        if f" {tool} " in text and not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    shutil.copytree(FIXTURES, "fixtures")
    for _, kind, action, path, body in BLOCK.findall(text):
        if action == "file":
            write_file(path, body)
        elif action == "shows":
            assert read_text(path) == body
        elif kind == "python":
            exec(body, names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            names = test.globs
        for command, expected in COMMAND.findall(body) if kind == "console" else ():
            if not matches_expected_output(expected, output := run_shell(command)):
                assert output == expected, command


@pytest.mark.parametrize("name", GENERATORS)
def test_a_generated_page_is_current(name):
    assert read_text(ROOT / "docs" / name) == GENERATORS[name](), (
        "run python tests/support/reference_pages.py"
    )


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_links_lead_to_files_and_the_readme_links_to_every_page(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", read_text(page)))
    assert [
        link for link in re.findall(r"\]\(([^)#:]+)[)#]", prose) if not (page.parent / link).exists()
    ] == []
    assert page == DOCS[0] or f"(docs/{page.name})" in read_text(DOCS[0])
