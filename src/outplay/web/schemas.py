"""What requests hold and what answers hold. These models are also the text of /openapi.json."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema
from pydantic_core import PydanticKnownError

from outplay.contract.hooks import MAX_PLAYERS
from outplay.result import Bound
from outplay.web.sealing import MARK
from outplay.web.serving import limits

Name = Annotated[str, Field(max_length=limits.MAX_NAME_LENGTH)]
MoveText = Annotated[str, Field(max_length=limits.MAX_MOVE_LENGTH)]
Sealed = Annotated[str, Field(max_length=limits.MAX_SEALED_LENGTH)]
Seat = Annotated[int, Field(strict=True, ge=0, lt=MAX_PLAYERS)]


def _limited_unless_sealed(text: str) -> str:
    if len(text) > limits.MAX_MOVE_LENGTH and not text.startswith(MARK):
        context = {"max_length": limits.MAX_MOVE_LENGTH}
        raise PydanticKnownError("string_too_long", context)
    return text


SentMove = Annotated[Sealed, AfterValidator(_limited_unless_sealed)]
Amount = Annotated[float, Field(strict=True)]
Setting = Annotated[Any, WithJsonSchema({"type": ["number", "boolean", "string"]})]
"""`Entry.checked` says what is wrong with one."""
Number = float | Literal["inf", "-inf"]


class Body(BaseModel):
    """The base of every request."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, use_attribute_docstrings=True
    )


def _examples(*examples: dict[str, Any]) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": list(examples)})


Place = tuple[Annotated[int, Field(ge=0, le=18)], Annotated[int, Field(ge=0, le=18)]]


class EditRequest(Body):
    """Where a record leaves the rules, as /api/load gives it."""

    ply: Annotated[int, Field(strict=True, ge=0, le=limits.MAX_MOVES)]
    """The number of moves before it."""
    method: Literal["set_up", "give_turn", "play_on", "outside_rules"]
    arguments: Annotated[
        list[
            Literal[0, 1]
            | Annotated[str, Field(max_length=limits.MAX_POSITION_LENGTH)]
            | Annotated[list[Place], Field(max_length=361)]
        ],
        Field(max_length=3),
    ] = []


class PositionRequest(Body):
    """A game, where it starts, and the moves since."""

    model_config = _examples(
        {"game": "chess", "moves": ["e4", "e5"]},
        {"game": "go", "options": {"size": 9}, "moves": ["E5"]},
    )

    game: Name
    """A name from /api/games."""
    options: Annotated[dict[Name, Setting], Field(max_length=limits.MAX_OPTIONS)] = {}
    """Only those that /api/games lists for the game."""
    position: Annotated[str, Field(max_length=limits.MAX_POSITION_LENGTH)] | None = None
    """The start as text, such as a FEN. It takes the place of `options`."""
    moves: Annotated[list[SentMove], Field(max_length=limits.MAX_MOVES)] = []
    deal: Sealed | None = None
    """As the last answer gave it. Without one, a dealt game gets a new one, for `viewer`."""
    viewer: Seat | None = None
    """Whose view is wanted. By default that of the seat whose `deal` it is, or an onlooker's."""
    face_up: Annotated[bool, Field(strict=True)] = False
    """Whether to show everything. That needs the host's `deal`."""
    chosen: Annotated[list[SentMove | None], Field(max_length=MAX_PLAYERS)] = []
    """Where all choose at once: the choices so far, by seat, as the last answer gave them."""
    edits: Annotated[list[EditRequest], Field(max_length=limits.MAX_MOVES)] = []
    record: str | None = None
    """The game as it was loaded. Only /api/save reads it, for its tags, comments and variations."""


class DealRequest(PositionRequest):
    """One of the dealt games that this server was given. No built-in game is one."""

    model_config = _examples()


class PlayRequest(PositionRequest):
    model_config = _examples({"game": "tictactoe", "moves": ["b2"], "move": "a1"})

    move: MoveText
    """Where all choose at once: the choice of `viewer`, or all the choices, as in rock/paper."""


class SearchRequest(PositionRequest):
    model_config = _examples({"game": "connect4", "moves": ["4"], "bot": "easy"})

    bot: Name = "auto"
    """A name from /api/games."""
    seconds: Annotated[Amount, Field(gt=0)] | None = None
    """The longest that it may think, up to the limit in /api/games. By default the bot decides."""
    seed: Annotated[int, Field(strict=True, ge=-(2**53), le=2**53)] | None = None
    player: Seat | None = None
    """Where all choose at once: whose choice is wanted. By default that of `viewer`."""
    lines: Annotated[int, Field(strict=True, ge=1, le=limits.MAX_LINES)] = 1
    """How many of the best moves get exact values, where `auto` would use alpha-beta."""


class CountedRequest(PositionRequest):
    dead: Annotated[list[Name], Field(max_length=limits.MAX_DEAD)] | None = None
    """The cells whose pieces the players take to be dead. By default the game judges."""


class CountRequest(CountedRequest):
    model_config = _examples({"game": "go", "options": {"size": 9}, "moves": ["E5"], "mark": "E5"})

    mark: Name | None = None
    """A cell whose piece, with any that share its fate, changes from alive to dead or back."""


class SaveRequest(CountedRequest):
    model_config = _examples({"game": "chess", "moves": ["e4"], "players": ["human", "hard"]})

    players: Annotated[list[Name], Field(max_length=MAX_PLAYERS)] = []
    """Their names, by seat."""
    resigned: Annotated[int, Field(strict=True, ge=0, lt=MAX_PLAYERS)] | None = None
    """The player who has given up, if one has."""


class LoadRequest(Body):
    model_config = _examples({"game": "chess", "data": "MS4gZTQgZTUgKg=="})

    game: Name
    data: str
    """The file's bytes, in base64."""
    number: Annotated[int, Field(strict=True, ge=1, le=2**31)] = 1
    """Which of the file's games."""


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Error(Answer):
    error: str
    """What is wrong, in words for a person."""


class Option(Answer):
    name: str
    default: bool | int | float | str
    min: int | float | None = None
    max: int | float | None = None
    step: int | float | None = None
    choices: list[bool | int | float | str] | None = None
    """An option has either these, or `min`, `max` and `step`."""


class GameInfo(Answer):
    name: str
    title: str
    options: list[Option]
    file_format: Literal["pgn", "pdn", "sgf"] | None
    """Null for a game that is saved as outplay's own JSON."""
    has_count: bool
    """Whether /api/count takes it."""
    has_recount: bool
    """Whether it takes `dead` and `mark` too."""
    has_secrets: bool
    is_dealt: bool
    """Whether its requests need a `deal`."""


class LimitsInfo(Answer):
    searches: int
    seconds: float
    memory_mb: float
    moves: int = limits.MAX_MOVES
    move_length: int = limits.MAX_MOVE_LENGTH
    position_length: int = limits.MAX_POSITION_LENGTH
    body_bytes: int = limits.MAX_BODY_BYTES
    file_bytes: int = limits.MAX_FILE_BYTES


class Catalogue(Answer):
    games: list[GameInfo]
    bots: list[str]
    limits: LimitsInfo


class Position(Answer):
    turn: int | None
    """Who moves, from 0. It is -1 for chance, -2 for all at once, and null at the end."""
    num_players: int
    is_over: bool
    payoffs: list[float] | None
    """Null until the game is over, and after a draw that only `repetition_key` has found."""
    moves: list[str]
    """The moves so far, as the game writes them. In a game with secrets they are sealed."""
    shown: list[str]
    """The same moves as the viewer has seen them. One that was made face down is `?`."""
    deal: str | None
    """To be sent back. Once the game is over it is the host's."""
    chosen: list[str | None]
    """Where all choose at once: each seat's sealed choice, or null. To be sent back."""
    legal: list[str]
    """Empty where they are not the viewer's to know."""
    weights: list[float] | None
    """At a chance node, the relative probability of each of `legal`."""
    text: str
    picture: dict[str, Any] | None
    """What the game's picture hook draws."""
    fields: dict[str, Any] | None
    """The attributes of a game of your own. Null for a built-in game."""


class Tickets(Answer):
    """One new deal, sealed for each of its holders."""

    host: str
    """It shows any view."""
    seats: list[str]
    """Each shows one player's view alone."""


class Candidate(Answer):
    move: str
    value: Number | None
    """Null for a move that the search has not reached."""
    bound: Bound
    visits: int
    probability: float | None = None
    """From ISMCTS: how often its strategy plays this move."""


class Line(Answer):
    moves: list[str]
    value: Number
    proven: bool
    plies_to_end: int | None


class Result(Answer):
    """The fields of `outplay.Result`, with moves as text."""

    move: str
    value: Number
    """For the player to move: a payoff when proven, else an estimate."""
    proven: bool
    plies_to_end: int | None
    line: list[str]
    candidates: list[Candidate]
    lines: list[Line]
    bounds: list[float | None] | None
    depth: int
    nodes: int
    simulations: int
    seconds: float
    compiled: bool
    resigns: bool
    """Whether the bot would rather give up than play `move`."""
    reasons: list[str]
    advantage: float | None
    """From -1 to 1, for player 0. Null where the search does not tell."""


class Moved(Answer):
    result: Result
    position: Position
    """After the result's move."""


class Progress(Answer):
    result: Result
    done: bool


class Verdict(Answer):
    """What `outplay analyse` says of a move. All is null for an outcome of chance."""

    mark: str | None = None
    """`blunder`, `mistake`, `inaccuracy` or null."""
    loss: float | None = None
    """As a share of the way from a won game to a lost one."""
    better: str | None = None
    before: float | None = None
    """From -1 to 1 for player 0, with the best move. Null where the search does not tell."""
    after: float | None = None
    """The same, with the move that was played."""


class Count(Answer):
    ownership: dict[str, float]
    """For each point: from 1 if it is surely the first player's, to -1 for the second's."""
    owners: dict[str, int]
    """The player whose area each point is, without the dead stones. Neutral ones are absent."""
    dead: list[str]
    score: float
    """The first player's lead, without the dead pieces."""
    result: str
    """As a record writes it, such as B+3.5. It is empty in a game that has no such form."""


class Loaded(Answer):
    request: PositionRequest
    players: list[str]
    comments: list[str]
    """The game's tags, and anything that had to be assumed."""
    result: str | None
    """As the record has it, such as 1-0 or B+3.5. Null for an unfinished game."""
    count: int
    """The games in the file."""


class Saved(Answer):
    filename: str
    text: str
