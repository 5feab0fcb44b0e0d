"""Which memory of a finished search the next one gets. New pages hold zeros."""

import pytest

from outplay.native.memory import Memory

MB = 2**20


def leave_mark(words, used_mb):
    memory = Memory()
    memory.array(int, words)[0], memory.used = 7, used_mb * MB
    memory.release()


def finds_mark(words):
    memory = Memory()
    return memory.array(int, words)[0] == 7


@pytest.mark.parametrize(("used_mb", "is_kept"), [(1, True), (32, True), (33, False)])
def test_only_memory_that_was_little_used_is_kept(used_mb, is_kept):
    leave_mark(1001, used_mb)
    assert finds_mark(1001) == is_kept


def test_one_search_of_middle_size_displaces_another_but_no_light_one():
    for words, used_mb in ((1002, 1), (1003, 20), (1004, 20)):
        leave_mark(words, used_mb)
    assert [finds_mark(words) for words in (1002, 1003, 1004)] == [True, False, True]
