"""Schemathesis makes requests from /openapi.json, and holds each answer to it."""

import json
import os

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import checks

from outplay.web.app import create_app
from tests.support.files import random_game
from tests.web.api import connected

EXAMPLES = 12 * int(os.environ.get("OUTPLAY_FUZZ", 1))
POSTS = [path for path, item in create_app().openapi()["paths"].items() if "post" in item]
STARTS = [
    {"game": "tictactoe"},
    {"game": "connect4"},
    {"game": "pinpoint"},
    {"game": "go", "options": {"size": 9}},
]


@schemathesis.deserializer("application/x-ndjson")
def last_line(_, response):
    return json.loads(response.content.splitlines()[-1])


@pytest.fixture(scope="module")
def api():
    with connected(seconds=0.02) as api:
        yield api


@pytest.fixture(scope="module")
def schema(api):
    return schemathesis.openapi.from_url(str(api.base_url.join("/openapi.json")))


@st.composite
def real_positions(draw):
    """Made-up moves are never legal, and would stop each request at its first."""
    start = draw(st.sampled_from(STARTS))
    spec = "go:size=9" if start["game"] == "go" else start["game"]
    moves = random_game(spec, draw(st.integers(0, 9)), draw(st.integers(0, 9))).texts
    return {"options": {}, "position": None, "moves": list(moves)} | start


def body_of(schema, path):
    document = schema.raw_schema
    content = document["paths"][path]["post"]["requestBody"]["content"]["application/json"]
    return document["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]


def validate(case):
    wanted = [
        checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_headers_conformance,
        checks.response_schema_conformance,
    ]
    return case.call_and_validate(checks=wanted, timeout=200)


@pytest.mark.parametrize("path", POSTS)
def test_no_request_is_a_server_error_and_each_answer_is_as_documented(schema, path):
    operation = schema[path]["POST"]
    takes_position = "moves" in body_of(schema, path)["properties"]
    quick = settings(max_examples=EXAMPLES, phases=[Phase.generate])

    @quick
    @given(operation.as_strategy(), real_positions() | st.none())
    def well_formed(case, position):
        if position and takes_position:
            case.body |= position
        validate(case)

    @quick
    @given(operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE))
    def malformed(case):
        validate(case)

    well_formed()
    malformed()


@pytest.fixture
def unhurried_schema():
    """A lesson that is not done within the server's seconds is refused."""
    with connected(seconds=2) as api:
        yield schemathesis.openapi.from_url(str(api.base_url.join("/openapi.json")))


def test_each_example_in_the_document_works(unhurried_schema):
    schema = unhurried_schema
    assert validate(schema["/api/games"]["GET"].Case()).status_code == 200
    tried = set()
    for path in POSTS:
        operation = schema[path]["POST"]
        for example in body_of(schema, path).get("examples", ()):
            case = operation.Case(body=example, media_type="application/json")
            if path != "/api/count" or example["game"] == "go":
                assert validate(case).status_code == 200, (path, example)
                tried.add(path)
    assert tried >= {path for path in POSTS if "/explain/" not in path} - {"/api/deal"}
