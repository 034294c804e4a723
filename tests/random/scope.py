"""What the generator knows at one point of a kernel.

Here `uniform` means the same in every thread of a threadgroup, and `convergent` that every live
thread of the group gets to this point together, so that a barrier may stand there.
"""

from dataclasses import dataclass, field, replace

from syntax import Type


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    uniform: bool = False


@dataclass(frozen=True)
class Counter:
    """A number from 0 to `high`."""

    name: str
    high: int
    uniform: bool = False
    assignable: bool = False


@dataclass(frozen=True)
class Pointer:
    """An expression that points to `count` elements, all of which this thread may read."""

    text: str
    element: Type
    space: str
    count: int
    uniform: bool = False
    region: object = None  # if set, the pointer is good only while that region is shared
    assignable: bool = False


@dataclass
class Cursor:
    """A variable that may still be raised by `room`. `turns` is that of its declaration."""

    name: str
    room: int
    turns: int


@dataclass(frozen=True)
class Jump:
    """A `break`, `continue` or `return`, and the state that its target expects."""

    statement: str
    convergent: bool
    modes: dict


# The mode of a region that every thread of the group may read, and none may write.
SHARED = "shared"


@dataclass
class Scope:
    variables: list = field(default_factory=list)
    counters: list = field(default_factory=list)
    pointers: list = field(default_factory=list)
    cursors: list = field(default_factory=list)
    flags: list = field(default_factory=list)  # names of bools
    modes: dict = field(default_factory=dict)  # for each region, who may touch it; see regions.py
    jumps: dict = field(default_factory=dict)  # by keyword
    convergent: bool = True
    lane_operations: bool = True  # whether it is defined which lanes are active here
    turns: int = 1  # the most times that a thread can pass this point
    depth: int = 0

    def nested(self, convergent=True, turns=1):
        return replace(
            self,
            variables=list(self.variables),
            counters=list(self.counters),
            pointers=list(self.pointers),
            cursors=list(self.cursors),
            flags=list(self.flags),
            jumps=dict(self.jumps),
            convergent=self.convergent and convergent,
            turns=self.turns * turns,
            depth=self.depth + 1,
        )

    def allow(self, keyword, statement=None):
        self.jumps[keyword] = Jump(statement or f"{keyword};", self.convergent, self.modes)

    def readable(self):
        return [p for p in self.pointers if not p.region or self.modes[p.region] == SHARED]

    def assignable(self):
        return [v for v in self.variables if not v.uniform]
