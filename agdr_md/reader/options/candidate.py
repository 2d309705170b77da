"""An option as one part of the source shows it."""

from dataclasses import dataclass, field

from ...layout.nodes import LayoutNode, Role, Shape
from ...syntax.blocks import Block
from ...syntax.entities import has_keyword_escape


@dataclass(slots=True, eq=False)
class OptionCandidate:
    """`block` starts it, and becomes content if the candidate is not selected."""

    shape: Shape
    name: str
    nodes: list[LayoutNode]
    block: Block
    points: dict[Role, list[str]] = field(default_factory=dict)
    has_counter: bool = False  # its name starts like "Option A"

    @property
    def is_escaped(self) -> bool:
        """Whether the writer has marked the name as text, where it would be taken for a label or a blank."""
        return has_keyword_escape((self.block.first_paragraph_text or self.block.text)[:20])
