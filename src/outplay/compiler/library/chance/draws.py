"""The methods of a `random.Random` or a NumPy `Generator` that the position holds."""

from outplay.compiler.library.chance.draw_stand_ins import OF_NUMPY, OF_RANDOM
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import method
from outplay.compiler.types.catalog import GENERATOR, NUMPY_GENERATOR

for receiver, methods in ((GENERATOR, OF_RANDOM), (NUMPY_GENERATOR, OF_NUMPY)):
    for name, function in methods.items():
        method(name, receiver)(standing_in(function))
