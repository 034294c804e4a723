"""Random expressions, none with a side effect or undefined behaviour.

Each maker takes the program, the scope, how deep it may nest, and whether the result must be
uniform. It returns None if the scope lacks what it needs.
"""

from dataclasses import replace

from syntax import AGGREGATES, INT, SCALARS, UINT, ULONG, Condition, Index, Node, Value, literal

INDEX_LIMIT = 1 << 20  # so that no arithmetic on an index overflows an int
FACTORS = [2, 2, 3, 4, 4, 5, 7, 8, 8, 16, 17, 32, 33, 64]


def pick(g, candidates, uniform=False):
    """One of `candidates`, the later ones more often; None if none fits."""
    fitting = [c for c in candidates if not uniform or c.uniform]
    if not fitting:
        return None
    return g.rng.choice(fitting[-3:] if g.chance(0.35) else fitting)


def scalar_type(g):
    return g.rng.choice([*SCALARS, UINT, UINT, UINT, INT])


def element_type(g):
    return g.rng.choice(AGGREGATES) if g.chance(0.35) else scalar_type(g)


def all_ones(number):
    return (1 << number.bit_length()) - 1


# Indices: the shapes that the back end's address analysis has to see through, or give up on.


def _counter(g, scope, depth, uniform):
    counter = pick(g, scope.counters, uniform)
    return Index(counter.high, counter.name)


def _small_number(g, scope, depth, uniform):
    number = g.rng.choice([0, 1, 2, 3, g.rng.randrange(70)])
    return Index(number, g.number(number))


def _sum(g, scope, depth, uniform):
    a = _index(g, scope, depth - 1, uniform)
    b = _index(g, scope, depth - 1, uniform or g.chance(0.6))
    return Index(a.high + b.high, g.rng.choice(["($0 + $1)", "($1 + $0)"]), a, b)


def _row_and_column(g, scope, depth, uniform):
    row, column = (_index(g, scope, depth - 1, uniform) for _ in range(2))
    pitch = g.rng.choice([column.high + 1, column.high + 4, *FACTORS[-4:]])
    return Index(row.high * pitch + column.high, f"($0 * {g.number(pitch)} + $1)", row, column)


def _with_constant(g, scope, depth, uniform):
    a = _index(g, scope, depth - 1, uniform)
    k, shift = g.rng.choice(FACTORS), g.rng.randint(1, 5)
    bits, middle = g.rng.randrange(1, 64), g.rng.randint(0, a.high)
    high, text, number = g.rng.choice(
        [
            *3 * [(a.high * k, "($0 * #)", k)],
            *2 * [(a.high // k, "($0 / #)", k), (min(a.high, k - 1), "($0 % #)", k)],
            (a.high + bits, "(# - $0)", a.high + bits),
            (a.high, "(# - $0)", a.high),
            (a.high << shift, "($0 << #)", shift),
            (a.high >> shift, "($0 >> #)", shift),
            (all_ones(a.high | bits), "($0 ^ #)", bits),
            (all_ones(a.high | bits), "($0 | #)", bits),
            (bits, "($0 & #)", bits),
            (a.high, "($0 & ~#)", all_ones(k - 1)),
            (middle, "min((uint)$0, (uint)#)", middle),
            (a.high, "max((int)$0 - (int)#, 0)", g.rng.randint(1, 3)),
            (a.high, "(((int)$0 - (int)#) / 4 + (int)# / 4)", 4 * (middle // 8)),
        ]
    )
    return Index(high, text.replace("#", g.number(number)), a)


def _neighbour(g, scope, depth, uniform):
    """As a stencil or a sorting network finds it."""
    a = _index(g, scope, depth - 1, uniform)
    d = index(g, scope, 64, 0, True) if g.chance(0.5) else _small_number(g, scope, 0, True)
    size = g.rng.choice([a.high + 1, g.rng.randint(1, a.high + 1)])
    n, back = g.number(size), g.rng.randint(0, 3)
    high, text = g.rng.choice(
        [
            *2 * [(size - 1, f"clamp((int)$0 + (int)$1 - {back}, 0, (int){n} - 1)")],
            (size - 1, f"(($0 + $1) % {n})"),
            (size - 1, f"(($0 + {n} - 1) % {n})"),
            (a.high + 3, f"($0 < {back} ? {back} - $0 : $0 - {back})"),
            (all_ones(a.high | d.high), "($0 ^ $1)"),
            (a.high | 63, "($0 ^ (1 << $1 % 6))"),
            (2 * a.high, "(2 * $0 - ($0 & ((1 << $1 % 6) - 1)))"),
        ]
    )
    return Index(high, text, a, d)


def _converted(g, scope, depth, uniform):
    a = _index(g, scope, depth - 1, uniform)
    fitting = [t for t in SCALARS if a.high < 1 << (t.bits - 1)]
    return Index(a.high, f"({g.rng.choice(fitting)})$0", a)


def _wrapped(g, scope, depth, uniform):
    """Passes the end of a type's range somewhere among the lanes."""
    a = _index(g, scope, depth - 1, uniform)
    k = g.rng.randint(1, min(a.high, 100) + 1)
    below_zero = g.hidden(-k) if g.chance(0.6) else literal(UINT, -k)
    high, text = g.rng.choice(
        [
            (255, f"(uchar)($0 + {g.number(256 - k)})"),
            (255, f"((char)($0 + {g.number(128 - k)}) + 128)"),
            (65535, f"(ushort)($0 + {g.number(65536 - k)})"),
            (65535, f"((short)($0 + {g.number(32768 - k)}) + 32768)"),
            (a.high, f"((uint)$0 + {below_zero} + {g.hidden(k)})"),
            (a.high, f"((long)(int)((uint)$0 + {below_zero}) + {k})"),
            (a.high + 256, f"(ulong)((uint)$0 + {below_zero}) % {a.high + 257}"),
            (a.high + 1, f"((((ulong)((uint)$0 + {below_zero}) + {k}) >> 32) + $0)"),
        ]
    )
    return Index(high, f"({text})", a)


def _from_data(g, scope, depth, uniform):
    count = g.rng.choice([2, 4, 7, 32, 100, 256])
    return Index(count - 1, f"($0 % {count}u)", value(g, scope, UINT, depth - 1, uniform))


def _either_index(g, scope, depth, uniform):
    a, b = (_index(g, scope, depth - 1, uniform) for _ in range(2))
    test = condition(g, scope, depth - 1, uniform)
    return Index(max(a.high, b.high), "($2 ? $0 : $1)", a, b, test)


PLAIN_INDICES = {_counter: 6, _small_number: 1}
INDICES = {
    _counter: 4,
    _sum: 4,
    _row_and_column: 2,
    _with_constant: 7,
    _neighbour: 2.5,
    _converted: 1,
    _wrapped: 1.5,
    _from_data: 1,
    _either_index: 0.7,
}


def _index(g, scope, depth, uniform):
    while True:
        made = g.attempt(INDICES if depth > 0 else PLAIN_INDICES, scope, depth, uniform)
        if made.high < INDEX_LIMIT:
            return made


def index(g, scope, count=INDEX_LIMIT, depth=2, uniform=False):
    """An index below `count`."""
    for _ in range(3):
        made = _index(g, scope, g.rng.randint(min(depth, 1), max(depth, 0)), uniform)
        if made.high < count:
            return made
    text = g.rng.choice([f"($0 % {count})", f"min((uint)$0, {count - 1}u)"])
    return Index(count - 1, text, made)


# Memory


def view(g, pointer):
    """The same memory, sometimes as another type."""
    other = element_type(g)
    count = pointer.count * pointer.element.size // other.size
    if g.chance(0.8) or other.align > pointer.element.align or not count or pointer.element.padded:
        return pointer
    text = f"(({pointer.space} const {other} *){pointer.text})"
    return replace(pointer, text=text, element=other, count=count, assignable=False)


def read(space, place):
    return place if space == "thread" else Node("$0", place, c="READ($0)")


def write(space, place):
    return place if space == "thread" else Node("$0", place, c="WRITE($0)")


def _guarded_load(g, scope, pointer, accessor, depth, uniform):
    """A load whose address is wild in the lanes that skip it."""
    a = index(g, scope, pointer.count, depth, uniform)
    k = g.rng.choice([1, 1, 2, g.rng.randint(1, a.high + 1)])
    offset, limit = g.number(k), g.number(g.rng.randint(1, min(a.high + 1, pointer.count)))
    past_int = f"(int)((uint)$0 + {g.number(2**31 - k)})"
    test, position = g.rng.choice(
        [
            (f"$0 >= {offset}", f"$0 - {offset}"),
            (f"(uint)$0 - {offset} < {limit}", f"(uint)$0 - {offset}"),
            (f"(int)$0 - (int){offset} >= 0", f"(int)$0 - (int){offset}"),
            (f"$0 < {limit}", f"{limit} - 1 - (uint)$0"),
            (f"$0 == {offset}", f"((long)$0 - {k}) * 1000000007"),
            (f"{past_int} < 0", f"(long){past_int} + 2147483648"),
            (f"{past_int} > 0", f"(long){past_int} - {2**31 - k}"),
        ]
    )
    loaded = read(pointer.space, Node(f"{pointer.text}[{position}]{accessor}", a))
    return Node(f"({test} ? $1 : 7)", a, loaded)


def _load(g, scope, t, depth, uniform):
    pointer = view(g, pick(g, scope.readable(), uniform))
    accessor, _ = g.rng.choice(pointer.element.fields)
    if g.chance(0.2):
        return Value(t, f"({t})$0", _guarded_load(g, scope, pointer, accessor, depth, uniform))
    k = g.rng.randrange(1, 40)
    text = g.rng.choice([*4 * ["#[$0]"], "(*(# + $0))", f"(# + {k})[(int)$0 - {k}]"])
    a = index(g, scope, pointer.count, depth, uniform or g.chance(0.1))
    place = Node(text.replace("#", pointer.text) + accessor, a)
    return Value(t, f"({t})$0", read(pointer.space, place))


# Values


def _constant(g, scope, t, depth, uniform):
    edge = 1 << (t.bits - 1)
    number = g.rng.choice([0, 1, -1, edge, edge - 1, g.rng.randrange(20), g.rng.getrandbits(64)])
    return Value(t, f"({t}){g.hidden(number)}" if g.chance(0.3) else literal(t, number))


def _variable(g, scope, t, depth, uniform):
    variable = pick(g, scope.variables, uniform)
    return variable and Value(t, variable.name if variable.type == t else f"({t}){variable.name}")


def _position(g, scope, t, depth, uniform):
    return Value(t, f"({t})$0", _index(g, scope, min(depth, 1), uniform))


def _arithmetic(g, scope, t, depth, uniform):
    a, b = (value(g, scope, t, depth - 1, uniform) for _ in range(2))
    operator = g.rng.choice("+++--**^^&|")
    if t in (UINT, ULONG):
        return Value(t, f"($0 {operator} $1)", a, b)
    unsigned = ULONG if t.bits == 64 else UINT
    return Value(t, f"({t})(({unsigned})$0 {operator} ({unsigned})$1)", a, b)


def _division(g, scope, t, depth, uniform):
    a = value(g, scope, t, depth - 1, uniform)
    operator = g.rng.choice("/%")
    if g.chance(0.4):
        sign = g.rng.choice([1, -1]) if t.signed else 1
        return Value(t, f"({t})($0 {operator} {literal(t, sign * g.rng.choice(FACTORS))})", a)
    b = value(g, scope, t, depth - 1, uniform or g.chance(0.4))
    forms = [f"$1 > 0 ? $0 {operator} $1 : $0", f"$0 {operator} (($1 & 127) + 1)"]
    if t.signed:
        forms.append(f"$1 < -1 ? $0 {operator} $1 : $1")
    return Value(t, f"({t})({g.rng.choice(forms)})", a, b)


def _shift(g, scope, t, depth, uniform):
    a = value(g, scope, t, depth - 1, uniform)
    wide = ULONG if t.bits == 64 else UINT
    if g.chance(0.5):
        count = Node(str(g.rng.randrange(t.bits)))
    else:
        count = value(g, scope, UINT, depth - 1, uniform)
    shifted = g.rng.choice([f"({wide})$0 <<", "$0 >>"])
    masked = f"({t})({shifted} ($1 & {wide.bits - 1}))"
    return Value(t, f"({t})({shifted} $1)" if t.bits >= 32 else masked, a, count, c=masked)


def _library_call(g, scope, t, depth, uniform):
    a, b = (value(g, scope, t, depth - 1, uniform) for _ in range(2))
    name = g.rng.choice(["min", "max", "popcount", "clz", "mulhi"])
    if name in ("popcount", "clz"):
        return Value(t, f"({t}){name}($0)", a)
    return Value(t, f"({t}){name}($0, $1)", a, b)


def _conversion(g, scope, t, depth, uniform):
    text = g.rng.choice([f"({t})$0", f"({t})$0", f"({t})~$0"])
    return Value(t, text, value(g, scope, scalar_type(g), depth - 1, uniform))


def _either_value(g, scope, t, depth, uniform):
    a, b = (value(g, scope, t, depth - 1, uniform) for _ in range(2))
    return Value(t, f"({t})($2 ? $0 : $1)", a, b, condition(g, scope, depth - 1, uniform))


PLAIN_VALUES = {_variable: 6, _constant: 1.5, _position: 2}
VALUES = {
    _variable: 2,
    _position: 1,
    _load: 6,
    _arithmetic: 5,
    _division: 1,
    _shift: 1.5,
    _library_call: 0.7,
    _conversion: 1,
    _either_value: 1,
}


def value(g, scope, t, depth=2, uniform=False):
    """A value of the scalar type `t`. Some are uniform unasked, to mislead the analysis."""
    uniform = uniform or g.chance(0.1)
    return g.attempt(VALUES if depth > 0 else PLAIN_VALUES, scope, t, depth, uniform)


# Conditions


def _position_test(g, scope, depth, uniform):
    a = _index(g, scope, g.rng.randint(0, max(depth, 0)), uniform)
    if g.chance(0.3):
        k = g.rng.choice([2, 2, 3, 4, 5])
        return Condition(f"($0 % {k} {g.rng.choice(['==', '!='])} {g.rng.randrange(k)})", a)
    operator = g.rng.choice(["<", "<", "<=", ">", ">=", ">=", "!=", "=="])
    return Condition(f"($0 {operator} {g.number(g.rng.randint(0, a.high))})", a)


def _bit_test(g, scope, depth, uniform):
    bits = g.rng.choice([1, 2, 4, 3, 6, 31])
    operator = g.rng.choice(["!=", "!=", "=="])
    return Condition(f"(($0 & {bits}) {operator} 0)", value(g, scope, UINT, depth, uniform))


def _comparison(g, scope, depth, uniform):
    t = scalar_type(g)
    a, b = (value(g, scope, t, d, uniform) for d in (depth, depth - 1))
    return Condition(f"($0 {g.rng.choice(['<', '<=', '>', '>='])} $1)", a, b)


def _logic(g, scope, depth, uniform):
    if depth <= 0:
        return None
    a, b = (condition(g, scope, depth - 1, uniform or g.chance(0.2)) for _ in range(2))
    return Condition(g.rng.choice(["($0 && $1)", "($0 || $1)", "(!$0 || $1)", "($0 != $1)"]), a, b)


def _flag(g, scope, depth, uniform):
    if uniform or not scope.flags:
        return None
    return Condition(g.rng.choice(["#", "(!#)"]).replace("#", pick(g, scope.flags)))


CONDITIONS = {_flag: 5, _position_test: 4, _bit_test: 3, _comparison: 2, _logic: 2}


def condition(g, scope, depth=1, uniform=False):
    return g.attempt(CONDITIONS, scope, depth, uniform)
