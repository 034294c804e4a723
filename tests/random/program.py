"""One random kernel with its dispatch and its arguments, printable as MSL and as C."""

import itertools
import random
import re
from collections import defaultdict
from dataclasses import dataclass

from dispatch import Dispatch
from syntax import AGGREGATES, Block, Parameter, indent


@dataclass
class Buffer:
    name: str
    size: int
    written: bool


def mentions(text, name):
    return re.search(rf"\b{name}\b", text) is not None


class Program:
    def __init__(self, seed):
        self.seed = seed
        self.rng = random.Random(seed)
        self.dispatch = Dispatch(self.rng)
        self.parameters = list(self.dispatch.parameters())
        self.buffers = []
        self.bindings = {}  # values for `sprue run` that are no file
        self.numbers = [0]  # the content of `u`
        self.functions = []  # callees before their callers
        self.signatures = []  # how to call each of them
        self.body = Block([])
        self.budget = self.rng.choice([4, 8, 12, 16, 24, 32])  # statements still to write
        # Each program favours a few makers, so that rare features meet each other.
        self._taste = defaultdict(lambda: self.rng.choice([0.2, 1, 1, 1, 4]))
        self._serial = itertools.count()

    def name(self, prefix):
        return f"{prefix}{next(self._serial)}"

    def chance(self, probability):
        return self.rng.random() < probability

    def attempt(self, choices, *arguments):
        """Calls makers, picked by weight from `choices`, until one has something to give."""
        weights = [weight * self._taste[make] for make, weight in choices.items()]
        while True:
            (make,) = self.rng.choices(list(choices), weights)
            made = make(self, *arguments)
            if made is not None:
                return made

    def hidden(self, number):
        """A uint whose value the compiler cannot know."""
        number %= 1 << 32
        if number not in self.numbers:
            self.numbers.append(number)
        return f"u[{self.numbers.index(number)}]"

    def number(self, number):
        return self.hidden(number) if self.chance(0.3) else str(number)

    def add_buffer(self, name, pointer_type, size, written):
        slot = len(self.buffers)
        self.buffers.append(Buffer(name, size, written))
        self.parameters.append(Parameter(name, pointer_type, "buffer", f"buffer({slot})"))

    def bind_again(self, name, original):
        first = next(p for p in self.parameters if p.name == original)
        self.parameters.append(Parameter(name, first.type, "buffer", first.c_value))
        self.bindings[name] = f"@{original}"

    def _render(self, language):
        """The functions that are called, the kernel's body, and the parameters that it takes."""
        numbers = "(uint[]){" + ", ".join(f"{n}u" for n in self.numbers) + "}"
        parameters = [*self.parameters, Parameter("u", "constant uint *", "buffer", numbers)]
        calls, definitions = {}, {}

        def with_arguments(node):
            return re.sub(r"\bf\d+\(", lambda call: calls[call[0]], node.render(language))

        for function in self.functions:
            body = with_arguments(function.body)
            used = [p for p in parameters if mentions(body, p.name)]
            declarations = [p.type + p.name for p in used] + function.parameters
            arguments = "".join(f"{p.name}, " for p in used)
            if language == "c":
                declarations.insert(0, "place *here")
                arguments = "CALL_SITE, " + arguments
            title = f"{function.name}_{self.seed}"
            calls[f"{function.name}("] = f"{title}({arguments}"
            definitions[title] = f"static uint {title}({', '.join(declarations)})\n{{\n{body}\n}}\n"

        body, called = with_arguments(self.body), ""
        for title, definition in reversed(definitions.items()):
            if mentions(called + body, title):
                called = definition + called
        taken = [p for p in parameters if p.attribute == "buffer" or mentions(body, p.name)]
        return called, body, [p for p in taken if p.attribute]

    def metal(self):
        functions, body, parameters = self._render("metal")
        slots = {"buffer": itertools.count(), "threadgroup": itertools.count()}
        lines = []
        for p in parameters:
            slot = f"({next(slots[p.attribute])})" if p.attribute in slots else ""
            lines.append(f"    {p.type}{p.name} [[{p.attribute}{slot}]]")
        text = functions + "kernel void generated(\n" + ",\n".join(lines) + f")\n{{\n{body}\n}}"
        structs = [t.definition for t in AGGREGATES if mentions(text, t.name)]
        return indent(
            "\n".join(["#include <metal_stdlib>\nusing namespace metal;", *structs, text])
        )

    def c(self):
        functions, body, parameters = self._render("c")
        values = "\n".join(f"{p.type}{p.name} = {p.c_value};" for p in parameters)
        return indent(f"{functions}void kernel_{self.seed}(place *here)\n{{\n{values}\n{body}\n}}")

    def values(self):
        """For `sprue run`, all but the buffers that come from files."""
        taken = {p.name for p in self._render("metal")[2]}
        values = {**self.bindings, "u": ",".join(map(str, self.numbers))}
        return [f"{name}={value}" for name, value in values.items() if name in taken]


def c_file(programs):
    """Many programs as one translation unit."""
    lines = ['#include "reference.h"']
    for t in AGGREGATES:
        members = " ".join(f"{scalar} {accessor[1:]};" for accessor, scalar in t.members)
        vector = f"typedef struct __attribute__((aligned({t.align}))) {{ {members} }} {t};"
        lines += [t.definition or vector, f'_Static_assert(sizeof({t}) == {t.size}, "{t}");']
    lines += [program.c() for program in programs]
    kernels = ", ".join(f"kernel_{program.seed}" for program in programs)
    return "\n".join([*lines, f"kernel_function *const kernels[] = {{{kernels}}};\n"])
