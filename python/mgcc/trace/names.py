"""Reads from bytecode which variables, attributes and modules a function names."""

import collections
import contextlib
import dis
import importlib.util
from types import CodeType, FunctionType

_GLOBAL_OPS = ("LOAD_GLOBAL", "LOAD_NAME")
_ATTRIBUTE_OPS = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "IMPORT_FROM")
_NAMING_OPS = (*_GLOBAL_OPS, *_ATTRIBUTE_OPS, "LOAD_DEREF", "LOAD_CONST")
_REFLECTION = frozenset(["getattr", "hasattr", "vars", "__dict__"])

Line = tuple[CodeType, int | None]


class Names:
    """The names in all the code that was read so far."""

    def __init__(self) -> None:
        self.attributes: set[str] = set()
        """No other attribute can matter, unless the code is `reflective`."""
        self.reflective = False
        """Whether some code reaches attributes through strings."""
        self.probed: set[str] = set()
        """The strings in such code, whose absence from an object matters too."""
        self.imports: set[str] = set()
        self._lines: dict[str, set[Line]] = collections.defaultdict(set)
        """The lines that read each name."""
        self._tallies: set[Line] = set()
        """The lines with a `+=` or an `append`."""

    def read(self, function: FunctionType) -> list[str]:
        """Takes in a function and the code nested in it, and returns the globals that it reads."""
        global_names: dict[str, None] = {}
        attributes, strings, pending = set(), set(), [function.__code__]
        while pending:
            code = pending.pop()
            pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
            strings |= {x for x in code.co_consts if isinstance(x, str) and x.isidentifier()}
            instructions = [x for x in dis.get_instructions(code) if x.opname != "EXTENDED_ARG"]
            for position, instruction in enumerate(instructions):
                self._note_line(code, instruction)
                if instruction.opname in _GLOBAL_OPS:
                    global_names[instruction.argval] = None
                elif instruction.opname in _ATTRIBUTE_OPS:
                    attributes.add(instruction.argval)
                elif instruction.opname == "IMPORT_NAME":
                    self._import("." * instructions[position - 2].argval + instruction.argval, function)
        if _REFLECTION & {*global_names, *attributes}:
            self.reflective = True
            self.probed |= strings
        self.attributes |= attributes | self.probed
        return list(global_names)

    def is_tally(self, name: str) -> bool:
        """Whether the code only adds to this variable, as it does to count or log its calls."""
        return len(self._lines[name]) == 1 and self._lines[name] <= self._tallies

    def _note_line(self, code: CodeType, instruction: dis.Instruction) -> None:
        line = code, instruction.positions.lineno if instruction.positions else None
        if instruction.opname in _NAMING_OPS and isinstance(instruction.argval, str):
            self._lines[instruction.argval].add(line)
        if instruction.argrepr == "+=" or instruction.argval == "append":
            self._tallies.add(line)

    def _import(self, name: str, function: FunctionType) -> None:
        with contextlib.suppress(ImportError):
            self.imports.add(importlib.util.resolve_name(name, function.__globals__.get("__package__")))
