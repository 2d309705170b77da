"""Rewrites the golden JSON beside each fixture with the current reader. Review the diff afterwards."""

from samples import FIXTURES, read_text

import agdr

if __name__ == "__main__":
    for json_path in FIXTURES.glob("*/*.agdr.json"):
        markdown_path = json_path.with_name(json_path.name.removesuffix(".agdr.json") + ".md")
        result = agdr.convert(read_text(markdown_path), partial=True, path=markdown_path)
        json_path.write_text(result.text, encoding="utf-8", newline="")
