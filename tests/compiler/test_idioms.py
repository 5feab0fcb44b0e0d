"""Habits of published games compile, and give Python's answers."""

import itertools

import pytest

from tests.support.generated import idioms, trials
from tests.support.sources import module_from

AT_ONCE = 6


@pytest.mark.parametrize("start", range(0, len(idioms.FORMS), AT_ONCE))
def test_each_form_compiles_and_never_stops(start):
    forms = idioms.FORMS[start : start + AT_ONCE]
    source = idioms.source([idioms.filled(form, lambda choices: choices[0]) for form in forms])
    function = module_from(source).function
    calls = list(itertools.product(range(len(forms)), range(3), range(3)))
    for call in calls:
        function(*call)
    assert trials.call_all(function, calls)[1] == []
