"""The classes of `queue`, for rules that make one to search a board. No other thread sees it."""

import heapq
import queue
from collections import deque
from functools import partial
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations.containers import lists
from outplay.compiler.syntax import construction
from outplay.compiler.syntax.registry import implements, stop_unless
from outplay.compiler.types.catalog import Value


class Queue:
    def __init__(self, items: Any, maxsize: int = 0) -> None:
        self.queue, self.maxsize = items, maxsize

    def qsize(self) -> int:
        return len(self.queue)

    def empty(self) -> bool:
        return not self.queue

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self.queue)

    def put(self, item: Any, block: bool = True) -> None:
        stop_unless(not self.full())
        self._put(item)

    def get(self, block: bool = True) -> Any:
        stop_unless(self.queue)
        return self._get()

    put_nowait, get_nowait = put, get

    def _put(self, item: Any) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()


class LifoQueue(Queue):
    def _get(self) -> Any:
        return self.queue.pop()


class PriorityQueue(Queue):
    def _put(self, item: Any) -> None:
        heapq.heappush(self.queue, item)

    def _get(self) -> Any:
        return heapq.heappop(self.queue)


def _make(kind: type, row: type, code: Code, maxsize: Value | None = None) -> Value:
    given = [lists.new(code, row), *([maxsize] if maxsize else [])]
    return construction.make(code, kind, given, {})


implements(queue.Queue, queue.SimpleQueue)(partial(_make, Queue, deque))
implements(queue.LifoQueue)(partial(_make, LifoQueue, list))
implements(queue.PriorityQueue)(partial(_make, PriorityQueue, list))
