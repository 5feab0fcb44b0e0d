"""Branches and loops. Some loops over sets depend on their order, and some do not."""

from tests.support.generated.grammar import forms

COMPOUND = forms("""
if @B:
    ...
if @B:
    ...
else:
    ...
for ?N in @Row[:3]:
    ...
for ?N in set(@Set):
    ...
for ?N in sorted(@Set)[:3]:
    ...
for ?N, ?N2 in @Dict.copy().items():
    ...
for ?Pair, ?Mark in list(@Board.items()):
    ...
for ?Piece in @Army[:2]:
    ...
for ?Color in Color:
    ...
for ?Word in @Word.split("."):
    ...
if (?Opt := @Opt) is not None:
    $N = ?Opt % 7
    ...
print(f'''{@Row} {@N / 3:.2f}''', @Set, $Bag.take(), sep=@Mark)
logging.getLogger("rules").info("%s", promote($Piece, 1))
for ?N in shuffled(@Row): $N += %N % 5
for ?N in {v % 3 for v in @Set}: $Slots[?N] = ($Slots[?N] or 0) + %N & 7
$Opt = next((%N % 2 for ?N in @Set if %B), None)
for ?N in @Set: $N += %N % 5
for ?N in @Set: $N = max($N, %N)
for ?N in $Set: $Set2.add(%N % 12)
for ?N in $Set: $Set2.discard(%N)
for ?N in @Set: $Dict[%N] = %N
for ?N in @Set: $Slots[?N % 3] = %Opt
for ?N in @Set: $Tally[%Mark] += 1
for ?N in @Set: $Groups[%N % 3].append(?N)
for ?N in @Set: $Army[?N % 2].power += %N
for ?N in @Set: $Array[?N % 2, ?N % 3] += 1
for ?Pair in @Cells: $Board.pop(?Pair, None)
for ?Pair in @Cells: $Board[?Pair] = %Mark
for ?N in @Frozen: $Vector = max($Vector, Vector(%N, ?N))
for ?N in @Set:
    if %B:
        $B = True
        break
else:
    ...
for ?N in @Set:
    if %B:
        $N = ?N
        break
else:
    $N = 0
for ?N in $Dict:
    if %B:
        $Dict[%N] = $Dict.pop(?N)
for ?N in $Queue:
    if %B:
        $Queue.rotate(1)
""")
