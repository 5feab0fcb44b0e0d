"""Native code has no strings. Each of these is an offset in TEXT, which starts an export's data."""

TEXT = bytearray(b"\0")


def _phrase(text: str) -> int:
    start = len(TEXT)
    TEXT.extend(text.encode() + b"\0")
    return start


NULL = _phrase("null")
TRUE = _phrase("true")
FALSE = _phrase("false")
INFINITY = _phrase('"inf"')
MINUS_INFINITY = _phrase('"-inf"')
NAN = _phrase('"nan"')
TYPE = _phrase('"type"')
SAME_AS = _phrase('"same_as"')
UNSET = _phrase('"UNSET"')

MOVE = _phrase('{"move":')
VALUE = _phrase(',"value":')
PROVEN = _phrase(',"proven":')
PLIES_TO_END = _phrase(',"plies_to_end":')
LINE = _phrase(',"line":[')
CANDIDATES = _phrase('],"candidates":[')
EXACT = _phrase(',"bound":"exact","visits":')
AT_LEAST = _phrase(',"bound":"at_least","visits":')
AT_MOST = _phrase(',"bound":"at_most","visits":')
PROBABILITY = _phrase(',"probability":')
BOUNDS = _phrase('],"bounds":')
DEPTH = _phrase(',"depth":')
NODES = _phrase(',"nodes":')
SIMULATIONS = _phrase(',"simulations":')
SECONDS = _phrase(',"seconds":')

FIELDS = _phrase("fields")
MUST_BE = _phrase(" must be ")
BUT_IS = _phrase(", but is ")
MORE = _phrase("...")
LEFT_OUT = _phrase("left out, since the rules have no such field")
GIVEN_ONCE = _phrase("given only once")
A_PAIR = _phrase("a key and a value")
EARLIER = _phrase("the number of an earlier list or object of this sort")
SMALLER = _phrase("smaller, to fit the memory of this export")
NOT_JSON = _phrase("This is not JSON, or is too long or too deeply nested: ")
NO_POSITION = _phrase(" So these fields are no position of the game.")
ILLEGAL = _phrase(" is not a legal move. The legal moves are ")
GAME_OVER = _phrase("The game is over, so there is no move.")
NO_SUCH_MOVE = _phrase("There is no move with that index.")
NO_SUCH_PLAYER = _phrase("There is no such player. They count from 0.")
BAD_DEPTH = _phrase("depth must be from 0 to ")
BAD_LIMIT = _phrase("seconds, nodes and simulations cannot be negative.")
LEVEL_AND_BOT = _phrase("Give a level or a bot, and not both.")
NO_SUCH_LIMIT = _phrase(
    "That limit does not apply. A level takes seconds alone; uct takes "
    "seconds and simulations; the tree searches take seconds, depth and nodes."
)
UNFORESEEN = _phrase("The game needs a search that this export lacks. Use auto with seconds.")
TOO_LONG = _phrase("The answer is too long, or too deeply nested, for this export.")
NO_MEMORY = _phrase("There is too little memory for a search.")
MET_CHANCE = _phrase("The game has chance, and this bot takes none. Use auto.")
SUM_VARIES = _phrase("The payoffs have no constant sum, which this bot needs. Use auto.")
TOO_MANY_MOVES = _phrase("One line has too many moves to choose from in all. Search less deeply.")
LINE_TOO_LONG = _phrase("Some lines of play are too long for an export to solve.")
CHAIN_TOO_LONG = _phrase("The game has too many chance nodes in a row for this bot. Use uct.")
OUT_OF_BOUNDS = _phrase("outplay_value_bounds() does not hold. `outplay check` finds where.")
PAYOFF_TOO_LARGE = _phrase("payoff() gave a number that is too large to average.")


AT_ONCE = _phrase("All players choose at once here: ask for the moves of one player.")
ONE_FOR_EACH = _phrase(
    " is no move here. All players choose at once, so give a list of their moves."
)
NOT_TO_MOVE = _phrase("It is not that player's turn.")
NO_DEPTH = _phrase(
    "This game is searched by ISMCTS, which has no depth. Give seconds or simulations."
)
NO_DEAL = _phrase("outplay_could_hold() allows no deal at all. `outplay check` finds where.")
DEAL_CHANGES_TURN = _phrase("The turn or the moves depend on what the player cannot see.")
