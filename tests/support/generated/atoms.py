"""Strings, and Enums of every kind."""

from tests.support.generated.grammar import Sort

DEFINITIONS = """
class Color(Enum):
    RED = 1
    GREEN = 2
    BLUE = 4
    CRIMSON = 1
    @property
    def is_warm(self): return self is Color.RED
    def following(self): return Color.GREEN if self == Color.RED else Color.BLUE
    def score(self, bonus): return self.value * 2 + bonus

class Level(IntEnum):
    NONE = 0
    LOW = 1
    HIGH = 2

class Right(Flag):
    READ = auto()
    WRITE = auto()
    RUN = auto()

class Suit(StrEnum):
    CLUBS = "ab"
    HEARTS = "X"

class Step(Enum):
    UP = (0, 1)
    LEFT = (-1, 0)
    def __init__(self, dx, dy): self.dx, self.dy = dx, dy
    def __str__(self): return self.name.lower()

VALUES = {"X": 1, "O": -1, ".": 0, "ab": 7}
POINTS = {Color.RED: 3, Color.GREEN: 0, Color.BLUE: 8}
"""

SORTS = {
    "Mark": Sort(
        '"X" ;; "O" ;; "."',
        """
        "XO."[@N % 3] ;; @Mark if @B else @Mark ;; @Mark.lower().upper() ;; max(@Mark, @Mark)
        {"X": "O", "O": "X"}.get(@Mark, ".") ;; @Board.get(@Pair, ".") ;; @Card.suit
        """,
        "ord(_)",
        is_move=True,
    ),
    "Word": Sort(
        '"" ;; "ab" ;; "X.O" ;; "12"',
        """
        @Mark ;; @Word + @Word ;; @Mark * (@N % 3) ;; @Word[1:] ;; @Word[::-1] ;; @Word[: @N % 4]
        str(@N) ;; f"{$N}{$Mark}" ;; f"{$Word}-{$Opt}" ;; f"{$Color.name} {$Level}{$Step}"
        @Word.upper() ;; @Word.lower() ;; @Word.strip(".X") ;; @Word.replace(@Mark, @Word)
        "".join(sorted(@Word)) ;; @Mark.join(@Word) ;; @Word.split(@Mark)[-1] ;; @Suit.value
        @Word.partition(".")[0] ;; "%s:%d" % (@Mark, @N + 0) ;; "{}{}".format(@Word, @N)
        chr(97 + @N % 4) ;; "".join(%Mark for ?N in @Row) ;; min(@Names, default="") ;; str(@Suit)
        @Word.zfill(3) ;; @Word.center(@N % 5, ".") ;; @Word.swapcase() ;; @Word.removeprefix(@Mark)
        f"{$N:+d}{$Mark:^{$N2 % 4}}" ;; f"{$N / 7:.2f}" ;; str(@N / 8) ;; @Word.title() ;; f"{$Row}"
        $Word[:1] + @Mark + $Word[2:] ;; @Word or @Word ;; "".join(@Tally)
        """,
        "mix([*map(ord, _)])",
        """
        if len($Word) < 6: $Word += @Mark
        $Word, $Word2 = $Word2, $Word
        ?Word = $Word :: $Word = @Word[:3] :: $Word2 = ?Word
        """,
        "$Word = @Word[:5]",
        is_move=True,
    ),
    "Color": Sort(
        "Color.RED ;; Color.BLUE ;; Color.CRIMSON",
        """
        @Color.following() ;; Color(1 << @N % 3) ;; list(Color)[@N % 3] ;; Color[@Color.name]
        @Color if @B else @Color ;; max(Color, key=lambda ?Color: %N) ;; @Piece.color
        """,
        "_.value",
        is_move=True,
    ),
    "Level": Sort(
        "Level.NONE ;; Level.HIGH",
        "Level(@N % 3) ;; max(@Level, @Level) ;; @Level or Level.LOW ;; Level(2 - @Level)",
        "int(_)",
        is_move=True,
    ),
    "Right": Sort(
        "Right.READ ;; Right(0) ;; Right.WRITE | Right.RUN",
        "@Right | @Right ;; @Right & @Right ;; @Right ^ @Right ;; ~@Right ;; Right(@N % 8)",
        "_.value",
        "$Right |= @Right ;; $Right &= ~@Right",
        is_move=True,
    ),
    "Suit": Sort(
        "Suit.CLUBS ;; Suit.HEARTS",
        'Suit("X" if @B else "ab") ;; @Suit if @B else @Suit',
        "len(_)",
        is_move=True,
    ),
    "Step": Sort(
        "Step.UP ;; Step.LEFT",
        "Step((0, 1) if @B else (-1, 0)) ;; tuple(Step)[@N % 2]",
        "_.dy",
        is_move=True,
    ),
}
