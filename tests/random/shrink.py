"""Makes a failing program smaller. The reference refuses the steps that would make it invalid."""

from syntax import Block, Condition, Index, Node, Value, literal


def _blocks_within(node):
    for part in node.parts:
        yield from [part] if isinstance(part, Block) else _blocks_within(part)


def _replacements(node):
    if not node.parts:
        return
    if isinstance(node, Value):
        yield Value(node.type, literal(node.type, 1))
        yield Value(node.type, f"({node.type})id")
        yield from (p for p in node.parts if isinstance(p, Value) and p.type == node.type)
    elif isinstance(node, Index):
        yield Index(0, "0")
        yield from (p for p in node.parts if isinstance(p, Index) and p.high <= node.high)
    elif isinstance(node, Condition):
        yield from (Condition("true"), Condition("false"))
        yield from (p for p in node.parts if isinstance(p, Condition))


def _try_parts(node, parts, still_fails):
    before, node.parts = node.parts, parts
    if still_fails():
        return True
    node.parts = before
    return False


def _drop_statements(block, still_fails):
    """From the end, so that uses go before their declarations."""
    changed, length = False, len(block.parts)
    while length:
        for end in range(len(block.parts), 0, -length):
            rest = block.parts[: max(end - length, 0)] + block.parts[end:]
            changed |= _try_parts(block, rest, still_fails)
        length //= 2
    return changed


def _shrink(node, still_fails, expressions):
    changed = isinstance(node, Block) and _drop_statements(node, still_fails)
    for i in reversed(range(len(node.parts))):
        part = node.parts[i]
        if isinstance(node, Block):
            simpler = [Node("{\n$0\n}", inner) for inner in _blocks_within(part)]
            simpler = [s for s in simpler if len(s.render("metal")) < len(part.render("metal"))]
        else:
            simpler = _replacements(part) if expressions else []
        changed |= any(
            _try_parts(node, [*node.parts[:i], other, *node.parts[i + 1 :]], still_fails)
            for other in simpler
        )
        changed |= _shrink(node.parts[i], still_fails, expressions)
    return changed


def shrink(program, fails):
    """Changes `program` for as long as `fails(program)` holds."""
    verdicts = {program.metal(): True}

    def still_fails():
        text = program.metal()
        if text not in verdicts:
            verdicts[text] = fails(program)
        return verdicts[text]

    roots = [program.body, *(function.body for function in reversed(program.functions))]
    for expressions in (False, True):
        while any([_shrink(root, still_fails, expressions) for root in roots]):
            pass
