"""A log is a list that the rules only append to. No search can see it, so it is left out."""

from typing import Any

from outplay.contract.values.fields import fields_of

_MARK = " is a list"


def marker(name: str) -> str:
    """All that an instance keeps of a log: an attribute of this name, which is None."""
    return name + _MARK


def is_marker(name: str) -> bool:
    return name.endswith(_MARK)


def no_log(name: str) -> str:
    """As `Check.widens`: attributes of this name must be ordinary lists."""
    return f"{name} is no log"


def attributes_of(instance: Any) -> dict[str, Any]:
    own = fields_of(instance)
    return own | {marker(name): None for name, value in own.items() if type(value) is list}
