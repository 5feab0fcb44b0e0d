"""The things that the evaluation counts. Each is the start of a block of weights."""

BLOCKS: dict[str, range] = {}


def _block(name: str, size: int = 1) -> int:
    start = sum(map(len, BLOCKS.values()))
    BLOCKS[name] = range(start, start + size)
    return start


TEMPO = _block("tempo")
MATERIAL = _block("material", 5)  # pawn to queen
PLACEMENT = _block("placement", 6 * 32)  # pawn to king; by rank, and by file from the edge
MOBILITY = _block("mobility", 4 * 16)  # knight to queen; by safe squares, up to 15
WITH_PAWNS = _block("with_pawns", 4)  # knight to queen; times the side's pawns beyond five
BISHOP_PAIR = _block("bishop_pair")
BISHOP_PAWNS = _block("bishop_pawns")  # own pawns on a bishop's colour
OUTPOST = _block("outpost", 2)  # knight, bishop
MINOR_BEHIND_PAWN = _block("minor_behind_pawn")
SPACE = _block("space")  # safe central squares behind its pawns, times its officers
LONG_DIAGONAL = _block("long_diagonal")  # a bishop sees two centre squares past the pawns
ROOK_ON_FILE = _block("rook_on_file", 2)  # half open, open

DOUBLED = _block("doubled")
ISOLATED = _block("isolated")
BACKWARD = _block("backward")
WEAK_ON_OPEN_FILE = _block("weak_on_open_file")
SUPPORTED = _block("supported")
ABREAST = _block("abreast", 4)  # anywhere; and more from the 4th, the 5th and the 6th rank on
# Each of these is by rank.
PASSED = _block("passed", 8)
PASSED_BLOCKED = _block("passed_blocked", 8)
PASSED_FREE = _block("passed_free", 8)  # the enemy holds no square on its way
PASSED_GUARDED = _block("passed_guarded", 8)
PASSED_OWN_KING = _block("passed_own_king", 8)  # times the king's distance
PASSED_ENEMY_KING = _block("passed_enemy_king", 8)
UNSTOPPABLE = _block("unstoppable")

CASTLING_RIGHT = _block("castling_right")
SHIELD = _block("shield", 2)  # pawns next to the king, and a rank further
BARE_FILES = _block("bare_files", 4)  # by how many at the king have no pawn of its own ahead
STORM = _block("storm", 2)  # enemy pawns within two ranks, and within four
KING_TO_PAWNS = _block("king_to_pawns")  # no pawn at all on or beside its file
# Each of these is for an attacker without a queen, and then with one.
KING_PRESSURE = _block("king_pressure", 2 * 4)  # knight to queen; squares times attackers
KING_HOLES = _block("king_holes", 2)  # squares that only the king defends, times attackers
SAFE_CHECK = _block("safe_check", 2 * 4)  # knight to queen
KING_FLANK = _block("king_flank")  # squares attacked in the king's half of its side of the board
KING_DANGER = _block("king_danger", 16)  # by all the signs of an attack, taken together

# Each of these is for the side that waits, and then for the side to move.
PAWN_THREAT = _block("pawn_threat", 2)
PUSH_THREAT = _block("push_threat", 2)
MINOR_THREAT = _block("minor_threat", 2)  # on a rook or a queen
ROOK_THREAT = _block("rook_threat", 2)  # on a queen
PIECE_PRESSED = _block("piece_pressed", 2)  # a minor piece attacked, and guarded by no pawn
HANGING_PIECE = _block("hanging_piece", 2)
HANGING_PAWN = _block("hanging_pawn", 2)

COUNT = sum(map(len, BLOCKS.values()))
