import re
from pathlib import Path

import pytest
from samples import (
    collect_errors,
    list_codes,
    read_text,
    requires_posix,
    snapshot_files,
    write_adr,
    write_file,
)

import agdr


def test_a_second_build_replaces_only_what_the_first_wrote():
    write_adr(1)
    removed = write_adr(2)
    agdr.site("site")
    own_file = write_file("site/CNAME", "decisions.example.com")
    removed.unlink()
    agdr.site("site")
    assert [path.name for path in Path("site/records").iterdir()] == ["0001-record.html"]
    assert read_text(own_file) == "decisions.example.com"


def test_a_file_that_no_build_wrote_is_not_overwritten():
    write_adr(1)
    page = write_file("site/index.html", "Another site")
    assert collect_errors(agdr.site, "site")[0].code == "target-exists"
    assert snapshot_files("site") == {page: b"Another site"}


@requires_posix
@pytest.mark.parametrize("link", ["../../../{outside}/secret.png", "link.png", "../../.env"])
def test_only_images_of_the_project_are_copied(tmp_path_factory, link):
    secret = write_file(tmp_path_factory.mktemp("outside") / "secret.png", "Secret")
    write_file(".env", "Secret")
    write_file("doc/adr/chart.png", "Chart")
    Path("doc/adr/link.png").symlink_to(secret)
    write_adr(1, body=f"![a](chart.png) ![b]({link.format(outside=secret.parent.name)})")
    agdr.site("site")
    contents = snapshot_files("site").values()
    assert (b"Chart" in contents, b"Secret" in contents) == (True, False)


def test_repeated_headings_have_the_anchors_of_github():
    write_adr(1, body="Go.\n\n## Notes\n\n### Notes\n\n## Notes")
    html = read_text(agdr.site("site").path.parent / "records/0001-record.html")
    assert re.findall(r'id="(notes.*?)"', html) == ["notes", "notes-1", "notes-2"]


def test_a_record_that_links_outside_the_project_is_not_published(tmp_path_factory):
    write_adr(1)
    Path("doc/adr/0002-link.md").symlink_to(
        write_file(tmp_path_factory.mktemp("outside") / "a.txt", "hunter2")
    )
    assert list_codes(agdr.site("site").findings) == ["unread-record"]
    assert not any(b"hunter2" in path.read_bytes() for path in Path("site").rglob("*") if path.is_file())


def test_mentioned_tags_footnotes_and_tasks_are_shown():
    write_adr(1, body="Load it with a <script> or <style> tag.[^1]\n\n- [x] Tested\n\n[^1]: Quickly")
    html = read_text(agdr.site("site").path.parent / "records/0001-record.html")
    assert "&lt;script&gt; or &lt;style&gt; tag." in html
    assert "☑ Tested" in html
    assert re.search(r'href="#fn-1".*id="fn-1"><p>Quickly', html, re.DOTALL)
