"""The attributes of an object, whether they live in a `__dict__` or in `__slots__`."""

from functools import lru_cache
from types import MemberDescriptorType
from typing import Any


@lru_cache(maxsize=256)
def slot_names(cls: Any) -> tuple[str, ...]:
    return tuple(
        name
        for base in reversed(cls.__mro__)
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType)
    )


def fields_of(instance: object) -> dict[str, Any]:
    """Its attributes by name. This may be the object's own dict: do not change it."""
    fields: dict[str, Any] = getattr(instance, "__dict__", {})
    kind: type = type(instance)
    if slots := slot_names(kind):
        fields = fields | {
            name: getattr(instance, name) for name in slots if hasattr(instance, name)
        }
    return fields


def overrides(instance: object, *methods: str) -> bool:
    """Whether its class has its own version of any of these methods of `object`."""
    return any(getattr(type(instance), name) is not getattr(object, name) for name in methods)
