"""The functions that a host calls, as LLVM text. Each makes one request of a `Session`."""

from functools import cache
from typing import Any

from outplay.engine.standalone import session
from outplay.engine.standalone.session import Session
from outplay.export.manifests import Contents
from outplay.export.targets import Target
from outplay.native.target import Target as Clock

CALLS: dict[str, tuple[Any, ...]] = {
    "new_game": (session.NEW_GAME, "i64"),
    "from_fields": (session.FROM_FIELDS, "ptr"),
    "fields": (session.FIELDS, "ptr"),
    "copy": (session.COPY, "ptr"),
    "moves": (session.MOVES, "ptr"),
    "move_count": (session.MOVE_COUNT, "ptr"),
    "move": (session.MOVE, "i32", "ptr"),
    "play": (session.PLAY, "ptr"),
    "turn": (session.TURN, "ptr"),
    "is_over": (session.IS_OVER, "ptr"),
    "payoff": (session.PAYOFF, "i32", "ptr"),
    "perft": (session.PERFT, "i32", "ptr"),
    "search": (session.SEARCH, "ptr", "ptr"),
    "moves_of": (session.MOVES_OF, "i32", "ptr"),
    "picture": (session.PICTURE, "i32", "ptr"),
    "view_picture": (session.VIEW_PICTURE, "i32", "ptr"),
    "text": (session.TEXT, "i32", "ptr"),
    "view": (session.VIEW, "i32", "ptr"),
    "scramble": (session.SCRAMBLE, "i32", "i64"),
    "labels": (session.LABELS, "i32", "ptr"),
    "saved": (session.SAVED, "ptr"),
}
"""Each with its request, and its arguments after the game."""
FOR_THE_WEB = ("picture", "view_picture", "text", "view", "scramble", "labels", "saved")
ALIGNMENT = 64


@cache
def offset_of(*path: str) -> int:
    kind: Any = Session
    offset = 0
    for name in path:
        offset += getattr(kind, name).offset
        kind = type(getattr(kind(), name))
    return offset


def names(target: Target) -> list[str]:
    return ["open", "error", *(x for x in CALLS if target.is_web or x not in FOR_THE_WEB)]


def text(contents: Contents, functions: list[str | None], target: Target, prefix: str) -> str:
    """`functions` has the names of those that the manifest numbers."""

    def define(result: str, name: str, arguments: str) -> str:
        exported = f' "wasm-export-name"="{name}"' if target.is_web else ""
        shared = "dllexport " if target.is_windows else ""
        return f"define {shared}{result} @{prefix}{name}({arguments}){exported}"

    others = sorted({name for name in functions if name} - {"read_clock", "report"})
    table = ", ".join(f'ptr @"{name}"' if name else "ptr null" for name in functions)
    data = "".join(f"\\{byte:02x}" for byte in contents.data)
    parts = [
        f'@data = internal constant [{len(contents.data)} x i8] c"{data}", align {ALIGNMENT}',
        f"@functions = internal constant [{len(functions)} x ptr] [{table}]",
        *(f'declare void @"{name}"()' for name in others),
        _COMMON,
        _clock(target),
        _REPORT if target.is_web else "",
        define("ptr", "open", f"ptr %memory, i{8 * target.pointer_size} %size"),
        _open(contents, target),
        define("ptr", "error", "ptr %game"),
        f"{{\n%text = getelementptr i8, ptr %game, i64 {session.SESSION_BYTES}\nret ptr %text\n}}",
    ]
    for name in names(target)[2:]:
        request, *kinds = CALLS[name]
        given = [f"{kind} %a{at}" for at, kind in enumerate(kinds)]
        words = [f"%w{at} = {_TO_WORD[kinds[at]]} {each} to i64" for at, each in enumerate(given)]
        parts += [
            define("i32", name, ", ".join(["ptr %game", *given])) + " {",
            *words,
            f"%status = call i32 @ask(ptr %game, i64 {request}, i64 %w0, i64 %w{len(words) - 1})",
            "ret i32 %status\n}",
        ]
    return "\n".join(parts)


def _set(field: str, value: str) -> str:
    return (
        f"%{field}.at = getelementptr i8, ptr %game, i64 {offset_of(field)}\n"
        f"store {value}, ptr %{field}.at"
    )


_TO_WORD = {"ptr": "ptrtoint", "i32": "sext", "i64": "bitcast"}
_COMMON = f"""
declare ptr @session(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal i64 @function(i64 %index) {{
  %place = getelementptr ptr, ptr @functions, i64 %index
  %found = load ptr, ptr %place
  %address = ptrtoint ptr %found to i64
  ret i64 %address
}}

define internal i32 @ask(ptr %game, i64 %request, i64 %first, i64 %second) noinline {{
  {_set("request", "i64 %request")}
  {_set("first", "i64 %first")}
  {_set("second", "i64 %second")}
  call ptr @session(ptr %game)
  %place = getelementptr i8, ptr %game, i64 {offset_of("text", "status")}
  %status = load i32, ptr %place
  ret i32 %status
}}
"""
_REPORT = """
declare void @host_report(i32, i32)

define internal i64 @report(i64 %text, i64 %length) {
  %start = trunc i64 %text to i32
  %count = trunc i64 %length to i32
  call void @host_report(i32 %start, i32 %count)
  ret i64 0
}
"""


def _open(contents: Contents, target: Target) -> str:
    return f"""{{
  %start = ptrtoint ptr %memory to i64
  %bytes = {"zext i32" if target.is_web else "bitcast i64"} %size to i64
  %is_null = icmp eq i64 %start, 0
  %is_small = icmp ult i64 %bytes, {contents.least_memory}
  %is_bad = or i1 %is_null, %is_small
  br i1 %is_bad, label %refuse, label %accept
refuse:
  ret ptr null
accept:
  %end = add i64 %start, %bytes
  %past = add i64 %start, {ALIGNMENT - 1}
  %address = and i64 %past, -{ALIGNMENT}
  %game = inttoptr i64 %address to ptr
  call void @llvm.memset.p0.i64(ptr %game, i8 0, i64 {session.SESSION_BYTES}, i1 false)
  %data = ptrtoint ptr @data to i64
  %manifest = add i64 %data, {contents.manifest_at}
  {_set("address", "i64 %address")}
  {_set("end", "i64 %end")}
  {_set("data", "i64 %data")}
  {_set("manifest_address", "i64 %manifest")}
  {_set("function", "ptr @function")}
  call i32 @ask(ptr %game, i64 {session.OPEN}, i64 0, i64 0)
  ret ptr %game
}}"""


def _clock(target: Target) -> str:
    """A `Target.read_clock`. Its context is the caller's flag for stopping, if there is one."""
    if target.is_web:
        declared = "declare double @host_now()"
        reading = """%milliseconds = call double @host_now()
  %scaled = fmul double %milliseconds, 1.0e6
  %now = fptosi double %scaled to i64"""
    elif target.is_windows:  # where it gives the milliseconds that have passed
        declared = "declare i32 @clock()"
        reading = """%ticks = call i32 @clock()
  %wide = zext i32 %ticks to i64
  %now = mul i64 %wide, 1000000"""
    else:
        declared = "declare i32 @clock_gettime(i32, ptr)"
        reading = f"""%time = alloca [2 x i64]
  call i32 @clock_gettime(i32 {6 if target.is_apple else 1}, ptr %time) ; CLOCK_MONOTONIC
  %seconds = load i64, ptr %time
  %place = getelementptr i64, ptr %time, i64 1
  %rest = load i64, ptr %place
  %whole = mul i64 %seconds, 1000000000
  %now = add i64 %whole, %rest"""
    stop: Any = Clock.stop
    return f"""{declared}
define internal i64 @read_clock(ptr %target, ptr %flag) {{
  {reading}
  store i64 %now, ptr %target
  %has_none = icmp eq ptr %flag, null
  br i1 %has_none, label %done, label %look
look:
  %raised = load atomic i32, ptr %flag monotonic, align 4
  %word = zext i32 %raised to i64
  %stop = getelementptr i8, ptr %target, i64 {stop.offset}
  store i64 %word, ptr %stop
  br label %done
done:
  ret i64 0
}}"""
