"""What a traced function sees as the built-ins that ask what a value is. They look through a stand-in."""

from types import GenericAlias
from typing import Any

from .tracer import Tracer, model


class _Transparent(type):
    """Makes `_Type` do all that `type` does."""

    def __call__(cls, *args: Any, **options: Any) -> Any:
        found = type(*map(model, args), **options)
        return cls if found is type else found

    def __getitem__(cls, item: Any) -> Any:
        return GenericAlias(type, item)

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, type)

    def __subclasscheck__(cls, other: type) -> bool:
        return issubclass(other, type)


class _Type(type, metaclass=_Transparent):
    pass


def _getattr(value: Any, name: str, *default: Any) -> Any:
    is_missing = isinstance(value, Tracer) and not hasattr(value.model, name)
    return getattr(value.model if is_missing else value, name, *default)


BUILTINS = {
    "type": _Type,
    "isinstance": lambda value, classes: isinstance(model(value), classes),
    "hasattr": lambda value, name: hasattr(model(value), name),
    "getattr": _getattr,
}
