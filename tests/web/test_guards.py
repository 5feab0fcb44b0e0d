import contextlib
import http.client
import json

import pytest

from outplay.errors import InputError
from outplay.web.serving import guards, limits
from outplay.web.serving.guards import Trust
from tests.web.api import Shuttle, connected, error_in, wait_until

JSON = {"Content-Type": "application/json"}
APP = "http://localhost:5173"


@pytest.fixture(scope="module")
def api():
    with connected(Shuttle(), seconds=2) as api:
        yield api


@contextlib.contextmanager
def unfinished_request(api, length):
    connection = http.client.HTTPConnection(api.base_url.host, api.base_url.port, timeout=100)
    with contextlib.closing(connection):
        connection.request("POST", "/api/position", headers={**JSON, "Content-Length": length})
        yield connection


def test_a_request_cannot_name_a_path_a_module_or_a_command(api, tmp_path, monkeypatch):
    trap = tmp_path / "trap.py"
    trap.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    for name in (str(trap), "trap", "trap:Game", "go:size=9", f"uci:cmd={trap}", "uct:threads=9"):
        assert api.refused("position", name).startswith("Unknown game")
        assert api.refused("move", "chess", bot=name).startswith("Unknown bot")
    assert not (tmp_path / "ran").exists()


def test_a_position_is_text_and_never_a_file(api, tmp_path):
    file = tmp_path / "position.txt"
    file.write_text("X../.O./...")
    assert "Cannot read the position" in api.refused("position", "tictactoe", position=str(file))


@pytest.mark.parametrize(
    ("game", "body", "words"),
    [
        ("go", {"options": {"playouts": 1}}, "no option 'playouts'"),
        ("chess", {"options": {"fen": 1}}, "no option 'fen'"),
        ("go", {"options": {"size": "nim.py"}}, "size must be a whole number"),
        ("go", {"options": {"size": True}}, "size must be a whole number"),
        ("go", {"options": {"size": 20}}, "from 2 to 19"),
        ("go", {"options": {"size": 9.5}}, "whole number"),
        ("go", {"options": {"size": 5, "handicap": 4}}, "handicap on 5x5"),
        ("go", {"options": {"size": 2}, "position": "../.."}, "leave out `options`"),
        ("shuttle", {"position": "a"}, "cannot read a `position`"),
        ("chess", {"position": "x" * (limits.MAX_POSITION_LENGTH + 1)}, "at most 10000 characters"),
        ("chess", {"moves": ["e4", "x" * (limits.MAX_MOVE_LENGTH + 1)]}, "`moves[1]`"),
        ("shuttle", {"moves": ["a"] * (limits.MAX_MOVES + 1)}, "at most 2000 items"),
        ("shuttle", {"moves": ["a"] * limits.MAX_MOVES}, "2,000 moves, the limit"),
        ("chess", {"seconds": 2.5}, "limit is 2"),
        ("chess", {"seconds": 0}, "`seconds`"),
        ("chess", {"memory_mb": 9}, "unknown key, `memory_mb`"),
    ],
)
def test_what_is_past_a_limit_is_named(api, game, body, words):
    assert words in api.refused("move", game, **body)


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (b"", 422, "JSON object"),
        (b"[]", 422, "JSON object"),
        (b"{}", 422, "lacks `game`"),
        (b'{"game": chess}', 400, "character 9"),
        (b"\xff\xfe\xff", 400, "JSON"),
        (b"[" * 100_000, 400, "JSON"),
        (b'{"game": "chess", "seconds": NaN}', 422, "`seconds`"),
        (b'{"game": "chess", "seed": 1' + b"0" * 5000 + b"}", 400, "JSON"),
        (b'{"game": "chess", "moves": ["\\ud800"]}', 422, "`moves[0]`"),
        (b'{"game": "chess", "\\ud800": 1}', 422, ""),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_malformed_body_gets_one_sentence(api, content, status, words):
    assert words in error_in(api.post("/api/move", content=content, headers=JSON), status)


def test_wrong_routes_methods_and_types_get_one_sentence(api):
    assert "nothing at /docs" in error_in(api.get("/docs"), 404)
    assert "nothing at" in error_in(api.get("/static/%2e%2e/app.py"), 404)
    assert "does not take GET" in error_in(api.get("/api/move"), 405)
    assert "Content-Type" in error_in(api.post("/api/position", content='{"game": "go"}'), 415)


def test_a_chunked_body_is_counted(api):
    def post(size):
        body = b'{"game": "tictactoe"}'.ljust(size)
        chunks = (body[at : at + 5000] for at in range(0, size, 5000))
        return api.post("/api/position", content=chunks, headers=JSON)

    fitting = post(limits.MAX_BODY_BYTES)
    assert (fitting.status_code, fitting.request.headers["transfer-encoding"]) == (200, "chunked")
    assert "262,144 bytes" in error_in(post(limits.MAX_BODY_BYTES + 1), 413)


def test_a_body_that_is_said_to_be_too_large_is_not_waited_for(api):
    with unfinished_request(api, 10**12) as connection:
        assert connection.getresponse().status == 413


def test_a_body_that_never_comes_is_given_up(api, monkeypatch):
    monkeypatch.setattr(guards, "BODY_SECONDS", 0.05)
    with unfinished_request(api, 10) as connection:
        answer = connection.getresponse()
        assert (answer.status, list(json.load(answer))) == (408, ["error"])


def test_only_so_many_requests_are_open_at_once(api, monkeypatch):
    monkeypatch.setattr(guards, "MAX_REQUESTS", 1)
    with unfinished_request(api, 10):
        wait_until(lambda: api.get("/api/games").status_code == 503)
    wait_until(lambda: api.get("/api/games").status_code == 200)


@pytest.mark.parametrize("path", ["/", "/static/dom.js", "/api/games", "/openapi.json"])
def test_another_host_or_origin_is_turned_away(api, path):
    own = f"localhost:{api.base_url.port}"
    answer = api.get(path, headers={"Host": own, "Origin": f"http://{own}"})
    assert answer.status_code == 200
    assert answer.headers["content-security-policy"].startswith("default-src 'self'")
    assert answer.headers["x-content-type-options"] == "nosniff"
    assert "access-control-allow-origin" not in answer.headers
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", ""):
        assert "--allow-host" in error_in(api.get(path, headers={"Host": host}), 403)
    for origin in ("https://other.example", APP, "null"):
        assert "--allow-origin" in error_in(api.get(path, headers={"Origin": origin}), 403)


def test_an_allowed_origin_can_read_answers_and_errors():
    with connected(trust=Trust(("games.example",), (APP,))) as api:
        api.headers.update({"Origin": APP, "Host": "Games.example:8000"})
        asking = {"Access-Control-Request-Method": "POST"}
        asking["Access-Control-Request-Headers"] = "content-type"
        answers = [
            api.options("/api/move", headers=asking),
            api.ask("position", "chess"),
            api.ask("position", "unknown"),
            api.ask("position", "x" * limits.MAX_BODY_BYTES),
        ]
        assert [each.status_code for each in answers] == [200, 200, 422, 413]
        assert {each.headers["access-control-allow-origin"] for each in answers} == {APP}
        error_in(api.get("/api/games", headers={"Origin": f"{APP}1"}), 403)


def test_an_open_server_answers_to_any_address_but_not_to_any_name():
    for host in ("192.0.2.7:8000", "[2001:db8::1]:8000"):
        assert Trust(any_address=True).knows_host(host)
        assert not Trust().knows_host(host)
    assert Trust().knows_host("[::1]:8000")
    assert not Trust(any_address=True).knows_host("other.example")


def test_an_origin_is_read_as_a_browser_would_send_it():
    assert guards.read_origin(" HTTPS://Games.example:443/") == "https://games.example"
    assert guards.read_origin("capacitor://localhost") == "capacitor://localhost"
    for text in ("games.example", "https://games.example/play", "null"):
        with pytest.raises(InputError, match="--allow-origin"):
            guards.read_origin(text)
