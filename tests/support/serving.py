"""A real server on a free loopback port, in this process."""

import contextlib
import threading

from outplay.web.app import create_app
from outplay.web.registry import Registry
from outplay.web.serving import server
from outplay.web.serving.limits import Limits


@contextlib.contextmanager
def serving(*games, bots=(), options=(), trust=None, **limits):
    """Its URL, with no closing slash. Games are GAME strings or positions; see `Limits`."""
    with running(create_app(Registry(games, bots, options), Limits(**limits), trust)) as url:
        yield url


@contextlib.contextmanager
def running(app):
    with server.listen("127.0.0.1", 0) as listener:
        instance = server.Server(app)
        thread = threading.Thread(target=instance.run, args=([listener],), daemon=True)
        url = server.url_of(listener)
        thread.start()
        try:
            yield url
        finally:
            instance.should_exit = True
            thread.join()
