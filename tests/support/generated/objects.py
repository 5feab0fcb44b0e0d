"""Dataclasses and plain classes: inheritance, special methods, identity, objects in objects."""

from tests.support.generated.grammar import Sort

DEFINITIONS = """
@dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "X"

@dataclass
class Piece:
    color: Color
    power: int = 1
    place: tuple = (0, 0)
    is_king: bool = False
    def worth(self): return self.power + 3 * self.is_king
    def crown(self): self.is_king, self.power = True, self.power % 5 + 1
    def digest(self): return mix([self.color.value, self.worth(), *self.place])

class Vector:
    __slots__ = ("x", "y")
    def __init__(self, x, y): self.x, self.y = x % 5, y % 5
    def __add__(self, other): return Vector(self.x + other.x, self.y + other.y)
    def __rmul__(self, times): return Vector(self.x * times, self.y * times)
    def __neg__(self): return Vector(-self.x, -self.y)
    def __abs__(self): return self.x + self.y
    def __eq__(self, other): return isinstance(other, Vector) and abs(self) == abs(other)
    def __hash__(self): return abs(self)
    def __lt__(self, other): return self.x < other.x

class Bag:
    def __init__(self, items=()): self.items, self.taken = list(items)[:4], 0
    def __len__(self): return len(self.items)
    def __getitem__(self, at): return self.items[at]
    def __setitem__(self, at, item): self.items[at] = item
    def __contains__(self, item): return item in self.items
    def __iter__(self): yield from self.items
    def take(self):
        self.taken += 1
        return self.items.pop() if self.items else None

class Shape:
    sides = 0
    def __init__(self, size): self.size = size
    def area(self): return self.size + self.sides
    def grow(self): self.size = self.size % 4 + 1
    def __add__(self, other): return self.area() if other.size % 2 else NotImplemented
    def __radd__(self, other): return 1

class Square(Shape):
    sides = 4
    def __init__(self, size, color=None):
        super().__init__(size + 1)
        self.color = color
    def __setattr__(self, name, x): super().__setattr__(name, x % 4 if name == "size" else x)
    def __radd__(self, other): return 2 if self.color else NotImplemented
    def area(self): return super().area() * (2 if self.color else 3)

@dataclass
class Team:
    leader: Piece
    scores: list = field(default_factory=list)
    seen: set = field(default_factory=set)

DECK = [Card(rank, suit) for rank in (2, 1) for suit in "XO"]
"""

SORTS = {
    "Card": Sort(
        'Card(1) ;; Card(2, "O") ;; DECK[0]',
        """
        Card(@N % 4, @Mark) ;; DECK[@N % 4] ;; replace(@Card, rank=@N % 4) ;; max(@Card, @Card)
        min(@Hand, default=@Card) ;; max({Card(?N % 3, %Mark) for ?N in @Set}, default=@Card)
        """,
        "_.rank + ord(_.suit)",
        is_move=True,
    ),
    "Hand": Sort(
        "[] ;; DECK[:3]",
        "sorted(@Hand) ;; [@Card, @Card] ;; sorted(set(@Hand)) ;; [c for c in @Hand if c != $Card]",
        "mix([v.rank + ord(v.suit) for v in _])",
        """
        if len($Hand) < 5: $Hand.append(@Card)
        if $Card in $Hand: $Hand.remove($Card)
        if $Hand: $Card = $Hand.pop(0)
        """,
        "$Hand = @Hand[:4]",
    ),
    "Piece": Sort(
        "Piece(Color.RED) ;; Piece(Color.BLUE, 2, (1, 1))",
        """
        Piece(@Color, @N) ;; $Army[@N % 2] ;; @Team.leader ;; replace(@Piece, power=@N)
        max($Army, key=Piece.worth) ;; @Piece if @B else @Piece
        min(($Army[v % 2] for v in @Set), key=Piece.worth, default=$Piece)
        """,
        "_.digest()",
        "$Piece.power += 1 ;; $Piece.crown() ;; $Piece.place = @Pair ;; $Piece.color = @Color",
    ),
    "Army": Sort(
        "[Piece(Color.RED), Piece(Color.RED)] ;; [Piece(c, c.value) for c in Color]",
        "[@Piece, @Piece] ;; sorted(@Army, key=lambda ?Piece: %N) ;; @Army[::-1]",
        "mix([v.digest() for v in _])",
        """
        $Army[@N % 2].crown() ;; $Army[@N % 2] = @Piece ;; $Army[0], $Army[1] = $Army[1], $Army[0]
        if len($Army) < 4: $Army.append(@Piece)
        if len($Army) > 2: $Piece = $Army.pop(0)
        ?Piece = Piece(@Color) :: $Army[0] = ?Piece :: $Piece = ?Piece :: ?Piece.power += @N
        for ?Piece in $Army: ?Piece.power = %N % 7
        if len($Army) > 2 and $Piece in $Army: $Army.remove($Piece)
        """,
        "$Army = list(@Army)",
    ),
    "Vector": Sort(
        "Vector(0, 1) ;; Vector(3, 2)",
        """
        Vector(@N, @N) ;; @Vector + @Vector ;; @N * @Vector ;; -@Vector ;; min(@Vector, @Vector)
        max((Vector(%N, ?N) for ?N in @Set), default=@Vector)
        """,
        "_.x * 5 + _.y",
        "$Vector += @Vector",
    ),
    "Bag": Sort(
        "Bag() ;; Bag([3, 1])",
        "Bag(@Row) ;; Bag(@Bag)",
        "mix(_) + _.taken",
        "$Opt = $Bag.take() ;; if $Bag: $Bag[0] = @N ;; if len($Bag) < 5: $Bag.items.append(@N)",
    ),
    "Shape": Sort(
        "Shape(1) ;; Square(2) ;; Square(0, Color.RED)",
        "Shape(@N) ;; Square(@N, @Color) ;; @Shape if @B else @Shape",
        "_.area()",
        """
        $Shape.grow() ;; $N = $Shape + Square(1, @Color)
        if isinstance($Shape, Square): $Shape.color = None
        """,
    ),
    "Team": Sort(
        "Team(Piece(Color.GREEN)) ;; Team(Piece(Color.RED, 4), [1], {3})",
        "Team(@Piece) ;; Team(@Piece, list(@Row), set(@Set))",
        "_.leader.digest() + mix(_.scores) + sum(_.seen)",
        """
        $Team, $Team2 = $Team2, $Team ;; $Team.scores = $Row :: $Row = []
        $Team.leader.crown() ;; $Team.leader = @Piece ;; $Team.seen.add(@N)
        if len($Team.scores) < 5: $Team.scores.append(@N)
        """,
    ),
}
