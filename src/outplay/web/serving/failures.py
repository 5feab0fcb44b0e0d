"""Every way that a request can fail, as a status and one clear sentence."""

import json
import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from traceback import walk_tb
from types import FrameType
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

import outplay
from outplay.errors import CompileError, EngineError, OutplayError, RulesError
from outplay.explain.wording import printable
from outplay.game import Game
from outplay.runtime.watchdog import Stuck

BAD_INPUT = 422
BROKEN_RULES = 424
BUSY = 503
LONGEST_MESSAGE = 1000

_HOME = str(Path(outplay.__file__).parent / "_")[:-1]
_SEE_TERMINAL = "The server's terminal says more."


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return encoded(content)


def encoded(content: Any) -> bytes:
    """In ASCII, since a client's or a file's text may hold what UTF-8 cannot."""
    return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


class Refusal(Exception):
    """An answer that is ready to be sent."""

    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        is_long = len(message) > LONGEST_MESSAGE
        super().__init__(f"{message[:LONGEST_MESSAGE]}..." if is_long else message)
        self.status = status
        self.headers = {"Retry-After": "1"} if status == BUSY else headers

    def response(self) -> Json:
        return Json({"error": str(self)}, self.status, self.headers)


def refusal_for(error: BaseException, own_game: str | None = None) -> Refusal:
    """What is not the client's fault is logged, and told without its text, which may hold a path.

    `own_game` is the name of the request's game, if that is a user's.
    """
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RulesError):
        logging.getLogger("outplay").error(f"outplay: {error}")
        return Refusal(BROKEN_RULES, str(error))
    if isinstance(error, CompileError | EngineError):
        logging.getLogger("outplay").error(f"outplay: {error}")
        return Refusal(BROKEN_RULES, f"This bot cannot play here. {_SEE_TERMINAL}")
    if isinstance(error, OutplayError):
        return Refusal(BAD_INPUT, str(error))
    kind, status = type(error).__name__, BROKEN_RULES
    if frame := users_frame(frame for frame, _ in walk_tb(error.__traceback__)):
        what = "did not return" if isinstance(error, Stuck) else f"raised {kind}"
        cause = f"{frame.f_code.co_qualname.rpartition('>.')[2]}() {what}."
    elif own_game:
        cause = f"What the rules of {own_game} returned has caused {kind}."
    else:
        cause, status = f"outplay has failed with {kind}. Please report this.", 500
    logging.getLogger("outplay").error(f"outplay: {cause}", exc_info=error)
    return Refusal(status, f"{cause} {_SEE_TERMINAL}")


def users_frame(frames: Iterable[FrameType]) -> FrameType | None:
    """The first call of a method of a user's own game or bot."""
    for frame in frames:
        code = frame.f_code
        if code.co_argcount and not code.co_filename.startswith((_HOME, "<")):
            owner = frame.f_locals.get(code.co_varnames[0])
            cls = owner if isinstance(owner, type) else type(owner)
            is_bots = code.co_name in ("search", "choose") and code.co_varnames[0] == "self"
            if issubclass(cls, Game) or is_bots:
                return frame
    return None


async def on_invalid_body(_: Request, error: Exception) -> Json:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    kind, path = first["type"], first["loc"][1:]
    if kind == "json_invalid":
        cause = first["ctx"]["error"].removesuffix(" at")
        return Refusal(400, f"The body is not JSON: {cause} at character {path[0]}.").response()
    steps = (f"[{step}]" if isinstance(step, int) else f".{step:.40}" for step in path)
    place = printable("".join(steps).removeprefix("."))
    if not path and kind != "value_error":
        message = "The body must be a JSON object."
    elif kind == "missing":
        message = f"The request lacks `{place}`."
    elif kind == "extra_forbidden":
        message = f"The request has an unknown key, `{place}`."
    else:
        cause = first["msg"].removeprefix("Value error, ").replace(" after validation", "")
        message = f"{f'`{place}`: ' if place else ''}{cause.rstrip('.')}."
    return Refusal(BAD_INPUT, message).response()


async def on_http_error(request: Request, error: Exception) -> Json:
    assert isinstance(error, HTTPException)
    path = f"{request.scope['path']:.100}"
    message = {
        400: "The body cannot be read as JSON.",
        404: f"There is nothing at {path}. /openapi.json lists the routes.",
        405: f"{path} does not take {request.method}.",
    }.get(error.status_code, str(error.detail))
    return Refusal(error.status_code, message, error.headers).response()
