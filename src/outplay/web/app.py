"""The application: its guards, its routes and its page."""

import asyncio
import contextlib
import functools
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from outplay.web import files, lessons, openapi, playing
from outplay.web.positions import Courses
from outplay.web.registry import Registry
from outplay.web.sealing import Sealer
from outplay.web.searching import Searcher
from outplay.web.serving import failures
from outplay.web.serving.guards import Gate, Intake, Trust
from outplay.web.serving.limits import Limits
from outplay.web.serving.work import Lanes
from outplay.web.warming import warm_up

STATIC = Path(__file__).parent / "static"
ROUTERS = (playing.router, files.router, lessons.router)


def create_app(
    registry: Registry | None = None,
    limits: Limits | None = None,
    trust: Trust | None = None,
    *,
    warms_up: bool = False,
) -> FastAPI:
    registry, limits, trust = registry or Registry(), limits or Limits(), trust or Trust()
    lanes, searcher = Lanes(limits), Searcher(registry, limits)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        warming = asyncio.create_task(warm_up(registry, searcher, lanes)) if warms_up else None
        yield
        lanes.close()
        if warming:
            warming.cancel()

    app = FastAPI(
        lifespan=lifespan,
        docs_url=None,  # both of FastAPI's pages load their scripts from another host
        redoc_url=None,
        redirect_slashes=False,
        default_response_class=failures.Json,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.registry, app.state.limits, app.state.lanes = registry, limits, lanes
    app.state.searcher, app.state.courses = searcher, Courses(Sealer())
    app.state.lesson_starts = {}
    app.openapi = functools.cache(lambda: openapi.document(app))  # type: ignore[method-assign]
    for router in ROUTERS:
        app.include_router(router, responses=openapi.ERRORS)
    _add_page(app)
    _add_guards(app, trust)
    return app


def _add_page(app: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # some systems say text/plain, and modules fail

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    app.mount("/static", StaticFiles(directory=STATIC, check_dir=False))


def _add_guards(app: FastAPI, trust: Trust) -> None:
    """A request meets the last one first."""
    app.add_exception_handler(RequestValidationError, failures.on_invalid_body)
    app.add_exception_handler(HTTPException, failures.on_http_error)
    app.add_middleware(Intake)
    if trust.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=trust.origins,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After"],
        )
    app.add_middleware(Gate, trust=trust)
