"""The game that is loaded: the rules and the evaluation, with their notation."""

from typing import Any, Self

from outplay.games.pinpoint import notation, picture, positions, reasons
from outplay.games.pinpoint.drawing import drawing
from outplay.games.pinpoint.evaluation import Evaluation


class Pinpoint(Evaluation):
    """Place a pin of any colour in your hand, and score for the patterns that it completes."""

    outplay_levels = {
        "easy": "outplay.games.pinpoint.bots:Easy",
        "medium": "outplay.games.pinpoint.bots:Medium",
        "hard": "outplay.games.pinpoint.bots:Hard",
        "expert": "outplay.games.pinpoint.bots:Expert",
    }
    outplay_colours = picture.MARK_COLOURS

    def outplay_reasons(self, move: int) -> list[str]:
        return reasons.reasons_for(self, move)

    def outplay_picture(self) -> dict[str, Any]:
        return drawing(self)

    def format_move(self, move: int) -> str:
        return notation.move_text(move)

    def parse_move(self, text: str) -> int:
        return notation.read_move(self, text)

    def to_text(self) -> str:
        return positions.position_text(self)

    @classmethod
    def from_text(cls, text: str) -> Self:
        return positions.read_position(cls, text)

    def __str__(self) -> str:
        return picture.picture(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.from_text({self.to_text()!r})"
