"""The types of a random kernel, and a syntax tree that prints as MSL or as C."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Type:
    """A scalar, a vector or a struct."""

    name: str
    size: int
    align: int
    members: tuple = ()  # (accessor, scalar type)
    definition: str = ""  # of a struct

    def __str__(self):
        return self.name

    @property
    def fields(self):
        return self.members or (("", self),)

    @property
    def bits(self):
        return 8 * self.size

    @property
    def signed(self):
        return not self.name.startswith("u")

    @property
    def is_vector(self):
        return bool(self.members) and not self.definition

    @property
    def padded(self):
        return sum(scalar.size for _, scalar in self.fields) < self.size


def _vector(scalar, count, packed=False):
    size = scalar.size * (4 if count == 3 and not packed else count)
    members = tuple((f".{axis}", scalar) for axis in "xyzw"[:count])
    if packed:
        return Type(f"packed_{scalar}{count}", size, scalar.size, members)
    return Type(f"{scalar}{count}", size, size, members)


def _struct(name, size, *members):
    """Each member is (name, scalar type, array length or 0)."""
    body = " ".join(f"{t} {m}[{n}];" if n else f"{t} {m};" for m, t, n in members)
    fields = tuple(
        (f".{m}[{i}]" if n else f".{m}", t) for m, t, n in members for i in range(max(n, 1))
    )
    align = max(t.size for _, t, _ in members)
    return Type(name, size, align, fields, f"typedef struct {{ {body} }} {name};")


SCALARS = [
    Type(sign + name, size, size)
    for name, size in [("char", 1), ("short", 2), ("int", 4), ("long", 8)]
    for sign in ("", "u")
]
CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG = SCALARS

AGGREGATES = [
    *(_vector(t, 2) for t in (UCHAR, SHORT, USHORT, INT, UINT, ULONG)),
    *(_vector(t, 4) for t in (CHAR, UCHAR, USHORT, INT, UINT)),
    *(_vector(t, 3) for t in (USHORT, UINT)),
    _vector(UINT, 3, packed=True),
    _vector(UCHAR, 4, packed=True),
    _struct("Mixed", 8, ("a", UINT, 0), ("b", USHORT, 0), ("c", UCHAR, 0), ("d", CHAR, 0)),
    _struct("Block", 6, ("scale", SHORT, 0), ("q", UCHAR, 4)),
    _struct("Wide", 24, ("a", ULONG, 0), ("b", INT, 2), ("c", USHORT, 4)),
    _struct("Padded", 12, ("a", UCHAR, 0), ("b", UINT, 0), ("c", SHORT, 0)),
]


class Node:
    """Source text in which $0, $1, ... stand for `parts`. `c` is the text where C differs.

    The subclasses tell the shrinker what it may put in a node's place.
    """

    def __init__(self, text, *parts, c=None):
        self.text, self.parts, self.c = text, list(parts), c

    def render(self, language):
        parts = [part.render(language) for part in self.parts]
        text = self.c if language == "c" and self.c is not None else self.text
        return re.sub(r"\$(\d+)", lambda match: parts[int(match[1])], text)


class Value(Node):
    """Any other value of its type would be as valid."""

    def __init__(self, scalar, text, *parts, c=None):
        super().__init__(text, *parts, c=c)
        self.type = scalar


class Index(Node):
    """Lies between 0 and `high`; any other such number would be as valid."""

    def __init__(self, high, text, *parts):
        super().__init__(text, *parts)
        self.high = high


class Condition(Node):
    """May as well be true or false."""


class Block(Node):
    """Statements, without their braces."""

    def __init__(self, statements):
        super().__init__("", *statements)

    def render(self, language):
        return "\n".join(part.render(language) for part in self.parts)


@dataclass
class Parameter:
    """A name that the kernel receives, and passes on to the functions that use it."""

    name: str
    type: str  # as written before the name
    attribute: str = ""  # empty if the kernel declares it itself
    c_value: str = ""


@dataclass
class Function:
    name: str
    parameters: list  # declarations
    body: Block = field(default_factory=lambda: Block([]))


def literal(scalar, number):
    number %= 1 << scalar.bits
    if scalar == UINT:
        return f"{number}u"
    return f"({scalar}){number}{'ul' if scalar.bits == 64 else 'u'}"


def indent(text):
    lines, depth = [], 0
    for line in filter(None, text.split("\n")):
        depth -= line.startswith("}")
        lines.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
