"""Keeps a trace from going stale: finds what a function takes from around it.

The function that is traced is a twin, in whose globals, closure and defaults every array is a
tracer. So even `2 * weights` is part of the program, and is computed from the array at each call.
Each binding that was followed becomes a guard, which the extension checks before each call.
"""

import copy
import functools
import inspect
import os
import sys
from collections.abc import Callable, Iterable, Mapping, MutableMapping, MutableSequence, MutableSet, Sequence
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from .._arguments import is_plain_array
from .._native import MAX_RANK, Dispatcher, guard_holds
from .builtins_twin import BUILTINS
from .call import flatten
from .errors import refusals_kept, untraceable
from .graph import Graph
from .names import Names
from .numpy_twin import TWINS, Random
from .tracer import Tracer, as_tracer

_MAX_GUARDS = 10_000
_MAX_DEPTH = 100

_ATOMS = (type(None), bool, int, float, complex, str, bytes, np.generic, np.dtype, np.ufunc, Tracer)
_MUTABLE = (MutableMapping, MutableSequence, MutableSet)

_OPERATORS = "add sub mul matmul truediv floordiv mod pow".split()
_IMPLICIT = frozenset(
    f"__{name}__"
    for name in [
        *"call getitem getattr contains iter len bool int float index array neg new".split(),
        *_OPERATORS,
        *(f"r{name}" for name in _OPERATORS),
    ]
)
"""The methods that Python calls though no code names them."""
_CONSTRUCTORS = frozenset(["__init__", "__post_init__"])

_ABSENT = NotImplemented
"""What a name that is not bound has, in a guard."""


class Guard(NamedTuple):
    """`container` has `value` at `key`. `kind` is `item`, `attribute`, `cell`, `length` or `contents`."""

    kind: str
    container: Any
    key: Any
    value: Any
    name: str = ""
    """The innermost variable, attribute or string key on the way to it."""


class _Snapshot:
    """The items of a collection that the extension cannot look into, such as a set or a deque."""

    def __init__(self, collection: Any) -> None:
        self._collection = collection
        self.items = self._now()

    def _now(self) -> tuple[Any, ...]:
        values = self._collection.values() if isinstance(self._collection, Mapping) else ()
        return (*self._collection, *values)

    @property
    def holds(self) -> bool:
        return _are_same(self._now(), self.items)


class Captures:
    def __init__(self, graph: Graph, function: Any) -> None:
        self._graph = graph
        self._root = function
        self._home = _package(getattr(function, "__module__", None))
        self._guards: list[Guard] = []
        self._twins: dict[int, tuple[Any, Any]] = {}
        self._depth = 0
        self._name = ""
        """That of the guard whose value is being visited."""
        self._is_scan = False
        """Whether this only lists arrays for `_guard_contents`."""
        self._names = Names()
        self._objects: list[tuple[Any, Any, set[str]]] = []
        self._namespaces: dict[int, tuple[Any, Any]] = {}
        """Each dictionary of variables and each cell, with its twin."""
        self._containers: list[tuple[str, Any, Any]] = []
        """The name, the original and the twin of each list and dictionary that has one."""

    def call(self, function: Any, leaves: Iterable[Any], arrange: Callable[..., Any]) -> Any:
        """Calls the twin of `function`, and carries what it assigned over to the original.

        `arrange` makes `args` and `kwargs` of the leaves.
        """
        function, (args, options) = self._visit(function), arrange(map(self._visit, leaves))
        self._follow_objects()
        before = [(*pair, _variables(pair[1])) for pair in self._namespaces.values()]
        snapshots = [(*entry, _Snapshot(entry[2])) for entry in self._containers]
        given = _contents((args, options))
        with refusals_kept():
            result = function(*args, **options)
        if not _are_same(given, _contents((args, options))):
            raise untraceable("a change to a list or dictionary that is an argument", "return a new one")
        for name, original, twin, snapshot in snapshots:
            if not snapshot.holds:
                self._write_back(name, original, twin)
        for original, twin, old in before:
            for name, value in _variables(twin).items():
                if value is not old.get(name, _ABSENT):
                    self._assign(original, name, value)
        for kind, container, key, old, name in self._guards:
            is_entry = kind == "item" and isinstance(container, dict)
            if is_entry and container.get(key, old) is not old and isinstance(container[key], Tracer):
                container[key] = old
                raise _keeps_an_array(name)
        # Only now are the modules that the code imports for itself sure to be loaded.
        for name in sorted(self._names.imports):
            if name in sys.modules and not self._is_library(name):
                self._objects.append((sys.modules[name], sys.modules[name], set()))
        self._follow_objects()
        return result

    def guards(self) -> list[Guard] | None:
        """`None` if the function changed something that it reads, so that no later call is like this one."""
        broken = [guard for guard in self._guards if not guard_holds(guard)]
        if not all(self._names.is_tally(guard.name) for guard in broken):
            return None
        return [guard for guard in self._guards if guard_holds(guard)]

    def _write_back(self, name: str, original: Any, twin: Any) -> None:
        originals = {id(new): old for old, new in self._twins.values()}
        entries = [(key, originals.get(id(item), item)) for key, item in _entries(twin)]
        if any(isinstance(item, Tracer) for _, item in entries):
            raise _keeps_an_array(name)
        original.clear()
        if isinstance(original, dict):
            original.update(dict(entries))
        else:
            original.extend(item for _, item in entries)

    def _assign(self, namespace: Any, name: str, value: Any) -> None:
        if isinstance(value, Tracer):
            raise _keeps_an_array(name)
        if isinstance(namespace, CellType):
            namespace.cell_contents = value
        else:
            namespace[name] = value

    def _visit(self, value: Any) -> Any:
        if isinstance(value, _ATOMS) or value is _ABSENT:
            return value
        if id(value) not in self._twins:
            self._depth += 1
            if self._depth > _MAX_DEPTH:
                raise untraceable(f"captured objects nested more than {_MAX_DEPTH} deep")
            self._remember(value, self._twin(value))
            self._depth -= 1
        return self._twins[id(value)][1]

    def _remember(self, value: Any, twin: Any) -> Any:
        self._twins[id(value)] = value, twin
        return twin

    def _follow(self, kind: str, container: Any, key: Any, value: Any) -> Any:
        outer = self._name
        self._name = key if isinstance(key, str) and type(container) is not _Snapshot else outer
        self._guards.append(Guard(kind, container, key, value, self._name))
        if len(self._guards) > _MAX_GUARDS:
            raise untraceable(f"more than {_MAX_GUARDS} captured values", "put them in an array")
        twin = self._visit(value)
        self._name = outer
        return twin

    def _twin(self, value: Any) -> Any:
        if is_plain_array(value):
            return as_tracer(self._graph, value) if value.ndim <= MAX_RANK else value
        if _is_random(value):
            return Random()
        if isinstance(value, Dispatcher):
            return self._visit(vars(value)["__wrapped__"])
        if isinstance(value, FunctionType):
            library = self._is_library(value.__globals__.get("__name__"))
            return self._wrapper(value) if library else self._function(value)
        if isinstance(value, BuiltinMethodType) and isinstance(value.__self__, _MUTABLE):
            return getattr(self._visit(value.__self__), value.__name__)
        if isinstance(value, MethodType):
            return MethodType(self._visit(value.__func__), self._visit(value.__self__))
        if isinstance(value, functools.partial):
            function, args, keywords = map(self._visit, (value.func, value.args, value.keywords))
            return functools.partial(function, *args, **keywords)
        if isinstance(value, tuple):
            items = [self._visit(item) for item in value]
            unchanged = all(new is old for new, old in zip(items, value))
            return value if unchanged else getattr(value, "_make", tuple)(items)
        if isinstance(value, list | dict):
            return self._container(value)
        if isinstance(value, _MUTABLE) and self._is_library(type(value).__module__):
            return self._collection(value)
        return TWINS.get(id(value)) or self._object(value)

    def _container(self, container: Any) -> Any:
        twin = self._remember(container, copy.copy(container))
        self._follow("length", container, None, len(container))
        entries = _entries(container)
        for key, item in entries:
            twin[key] = self._follow("item", container, key, item)
        if all(twin[key] is item for key, item in entries):
            return container
        self._containers.append((self._name, container, twin))
        return twin

    def _collection(self, collection: Any) -> Any:
        snapshot = _Snapshot(self._remember(collection, collection))
        self._follow("attribute", snapshot, "holds", True)
        self._visit(snapshot.items)
        self._guard_contents(snapshot.items)
        return collection

    def _namespace(self, original: Any, twin: Any) -> Any:
        return self._namespaces.setdefault(id(original), (original, twin))[1]

    def _wrapper(self, function: FunctionType) -> FunctionType:
        """A library's function, which may be a decorator's, as `np.errstate`'s is, around the user's."""
        if hasattr(function, "__wrapped__"):
            self._remember(function, function)
            self._visit(function.__wrapped__)
            self._guard_contents(function.__wrapped__)
        return function

    def _function(self, function: FunctionType) -> FunctionType:
        scope, closure = function.__globals__, function.__closure__ or ()
        twin_scope = self._namespace(scope, dict(scope))
        cells = tuple(self._namespace(cell, CellType()) for cell in closure)
        twin = FunctionType(function.__code__, twin_scope, closure=cells)
        self._remember(function, twin)
        for name in self._names.read(function):
            value = self._follow("item", scope, name, scope.get(name, _ABSENT))
            if value is not _ABSENT:
                twin_scope[name] = value
            elif name in BUILTINS:
                twin_scope[name] = BUILTINS[name]
        for name, cell, twin_cell in zip(function.__code__.co_freevars, closure, cells):
            for value in _variables(cell).values():
                twin_cell.cell_contents = self._follow("cell", cell, name, value)
        twin.__defaults__ = self._visit(function.__defaults__)
        twin.__kwdefaults__ = self._visit(function.__kwdefaults__)
        twin.__dict__ = function.__dict__
        if vars(function):
            self._objects.append((function, function, set()))
        return twin

    def _object(self, value: Any) -> Any:
        """The user's own modules and instances are copied. Libraries' modules and classes are fixed."""
        owner = value if isinstance(value, type) else type(value)
        home = value.__name__ if isinstance(value, ModuleType) else owner.__module__
        foreign = self._is_library(home) and not isinstance(value, SimpleNamespace)
        if foreign and (isinstance(value, type | ModuleType) or not hasattr(value, "__dict__")):
            return value
        twin = value
        if isinstance(value, ModuleType):
            twin = ModuleType(home)
            vars(twin).update(vars(value))
        elif not foreign and not hasattr(owner, "__del__"):  # That would release what the original holds.
            twin = copy.copy(value)
        if twin is not value and hasattr(value, "__dict__"):
            self._namespaces[id(vars(twin))] = vars(value), vars(twin)
        self._objects.append((value, twin, set()))
        return twin

    def _follow_objects(self) -> None:
        # A method's code names more attributes, perhaps of an object that was met before it.
        while pending := [entry for entry in self._objects if self._wanted(entry[0]) - entry[2]]:
            for original, twin, done in pending:
                for name in sorted(self._wanted(original) - done):
                    done.add(name)
                    self._follow_attribute(original, twin, name)

    def _wanted(self, value: Any) -> set[str]:
        """The attributes of `value` that the code may read."""
        names = self._names.attributes | _IMPLICIT
        if isinstance(value, type):
            return names | _CONSTRUCTORS
        if self._names.reflective and not isinstance(value, ModuleType):
            return names | {*getattr(value, "__dict__", ())}
        return names

    def _follow_attribute(self, original: Any, twin: Any, name: str) -> None:
        owner = original if isinstance(original, type) else type(original)
        stored = {} if original is owner else getattr(original, "__dict__", {})
        member, *overridden = [vars(c)[name] for c in owner.__mro__[:-1] if name in vars(c)] or [_ABSENT]
        code = _code_of(member)
        replaceable = twin is not original
        if name in stored:
            found, value = stored[name], self._follow("item", stored, name, stored[name])
        elif isinstance(code, FunctionType | Dispatcher):
            found, value = code, MethodType(self._visit(code), twin)
            replaceable &= code is member and hasattr(twin, "__dict__") and name not in _IMPLICIT
            if code is member:
                self._follow("attribute", owner, name, member)
            if replaceable:
                self._follow("item", stored, name, _ABSENT)
            # `super()` calls these as they are.
            for inherited in map(_code_of, overridden):
                self._visit(inherited)
                self._guard_contents(inherited)
        elif member is _ABSENT and name not in self._names.probed:
            return
        elif hasattr(member, "__get__") and "__slots__" not in vars(owner) or name in _IMPLICIT:
            return
        else:
            found = getattr(original, name, _ABSENT)
            value = self._follow("attribute", original, name, found)
        if not replaceable:
            self._guard_contents(found)
        elif value is not _ABSENT:
            object.__setattr__(twin, name, value)

    def _guard_contents(self, value: Any) -> None:
        """NumPy may compute with the arrays in `value` unseen, so the trace depends on their elements."""
        if self._is_scan:
            return
        scan = Captures(Graph(), self._root)
        scan._is_scan, scan._names = True, self._names
        scan._visit(value)
        scan._follow_objects()
        arrays = [parameter.example for parameter in scan._graph.parameters]
        self._guards += [Guard("contents", array, None, array.tobytes()) for array in arrays]

    def _is_library(self, module: str | None) -> bool:
        """Whether a module is someone else's, whose bindings are taken never to change."""
        package = _package(module)
        if package == self._home or package not in sys.modules:
            return package == "numpy"
        file = getattr(sys.modules[package], "__file__", None) or ""
        installed = file.startswith(os.path.dirname(os.__file__)) or "-packages" + os.sep in file
        return installed or package == "mgcc" or package in sys.builtin_module_names


def _keeps_an_array(name: str) -> TypeError:
    return untraceable(f"a function that keeps an array in {name or 'a container'}", "return the array")


def _entries(container: Any) -> list[tuple[Any, Any]]:
    return list(container.items() if isinstance(container, dict) else enumerate(container))


def _code_of(member: Any) -> Any:
    """The function behind a property, a static method or a class method."""
    return getattr(member, "fget", None) or getattr(member, "__func__", member)


def _contents(value: Any) -> list[Any]:
    leaves: list[Any] = []
    flatten(value, leaves, whole_lists=False)
    return leaves


def _are_same(a: Sequence[Any], b: Sequence[Any]) -> bool:
    return len(a) == len(b) and all(map(_is_same, a, b))


def _is_same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) and type(a) in (int, float, str) and repr(a) == repr(b))


def _is_random(value: Any) -> bool:
    source = getattr(value, "__self__", value) if inspect.isroutine(value) else value
    is_named = isinstance(source, ModuleType) or inspect.isroutine(source)
    module = getattr(source, "__module__", None) if is_named else type(source).__module__
    name = source.__name__ if isinstance(source, ModuleType) else module or ""
    return name == "random" or name.startswith("numpy.random")


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


def _variables(namespace: Any) -> dict[str, Any]:
    if not isinstance(namespace, CellType):
        return dict(namespace)
    try:
        return {"a closure variable": namespace.cell_contents}
    except ValueError:
        return {}
