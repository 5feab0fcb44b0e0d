"""The functions of `outplay.contract.intrinsics`."""

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import comparison
from outplay.compiler.reading import source
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import NONE, Value
from outplay.compiler.types.values import known, lift
from outplay.contract import intrinsics

_PLAIN_MOVES = "make each move a number, a string or a tuple of them"

implements(intrinsics.is_compiled)(lambda code: lift(True))


@implements(intrinsics.require_of_moves)
def _require_of_moves(code: Code, condition: Value, construct: Value, /) -> Value:
    code.place = source.place_of(source.users_method(type(code.unit.game), "moves"))
    holds = comparison.truth(code, condition)
    if known(holds) is False:
        code.fail(known(construct), advice=_PLAIN_MOVES)
    code.check(holds.ir, known(construct), advice=_PLAIN_MOVES)
    return NONE
