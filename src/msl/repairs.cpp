#include "msl/repairs.h"

namespace msl {
namespace {

using Lanes = SmallVector<size_t, 4>;

// {2, 1} for ".zy" or ".bg" at `i`. Empty if no swizzle begins there.
Lanes swizzle_at(const Tokens &tokens, size_t i)
{
    StringRef name = tokens.word(i + 1);
    if (!tokens[i].isOneOf(tok::period, tok::arrow) || name.size() > 4)
        return {};
    for (StringRef letters : {"xyzw", "rgba"}) {
        if (name.find_first_not_of(letters) != StringRef::npos)
            continue;
        Lanes lanes;
        for (char letter : name)
            lanes.push_back(letters.find(letter));
        return lanes;
    }
    return {};
}

// The dot of the first swizzle, in a chain of selections that has the token `i` in it.
size_t start_of_chain(const Tokens &tokens, size_t i)
{
    if (tokens[i].is(tok::r_square)) {
        size_t close = i;
        while (i > 0 && (tokens[i].isNot(tok::l_square) || tokens.closer(i) != close))
            i--;
    } else if (tokens[i].is(tok::identifier)) {
        i--;
    }
    while (swizzle_at(tokens, i - 2).size() > 1)
        i -= 2;
    return i;
}

bool is_short_float(QualType type)
{
    return type->isFloat16Type() || type->isBFloat16Type();
}

} // namespace

bool Repairs::learn_from(ArrayRef<Finding> findings, const Tokens &tokens)
{
    size_t count = tried.size();
    for (const Finding &finding : findings)
        if (finding.is_error())
            repair(finding, tokens);
    return tried.size() > count;
}

void Repairs::repair(const Finding &error, const Tokens &tokens)
{
    ArrayRef<CharSourceRange> ranges = error.message.getRanges();
    SourceLocation location = error.message.getLocation();
    switch (error.message.getID()) {
    case diag::err_conditional_ambiguous:
    case diag::err_typecheck_cond_incompatible_operands:
        for (CharSourceRange arm : ranges)
            wrap(arm, "(::metal::__load,", ")", tokens);
        break;
    case diag::err_bad_cxx_cast_generic:
        if (!ranges.empty() && llvm::all_of(error.types, is_short_float))
            wrap(ranges.back(), "(::metal::__widen,", ")", tokens);
        break;
    case diag::err_as_qualified_auto_decl:
        wrap(CharSourceRange::getTokenRange(location), "__attribute__((sprue_static))", "", tokens);
        break;
    case diag::err_member_function_call_bad_ref:
    case diag::err_no_accessor_for_property:
    case diag::err_cannot_find_suitable_accessor:
    case diag::err_ovl_no_viable_member_function_in_call:
    case diag::err_typecheck_assign_const:
    case diag::err_typecheck_expression_not_modifiable_lvalue:
        if (std::optional<size_t> i = tokens.find(ranges.empty() ? location : ranges[0].getEnd()))
            flatten_swizzles(*i, tokens);
        break;
    default:
        break;
    }
}

void Repairs::wrap(CharSourceRange range, StringRef before, StringRef after, const Tokens &tokens)
{
    std::optional<size_t> first = tokens.find(range.getBegin()), last = tokens.find(range.getEnd());
    if (!first || !last || !tried.emplace(*first, *last, before).second)
        return;
    // An outer error shows only once the inner one is gone, so later repairs go outside.
    made.before[*first].insert(0, before.str());
    made.after[*last] += after;
}

// `.zyx.xy` becomes `.zy`, and `.zyx[i]` becomes `["\2\1\0"[i]]`.
void Repairs::flatten_swizzles(size_t near, const Tokens &tokens)
{
    size_t first = start_of_chain(tokens, near), next = first + 2;
    Lanes lanes = swizzle_at(tokens, first);
    for (Lanes picks; lanes.size() > 1 && !(picks = swizzle_at(tokens, next)).empty(); next += 2) {
        for (size_t &pick : picks) {
            if (pick >= lanes.size())
                return;
            pick = lanes[pick];
        }
        lanes = picks;
    }
    bool is_indexed = lanes.size() > 1 && tokens[next].is(tok::l_square);
    if ((next == first + 2 && !is_indexed) || !tried.emplace(first, next, "flatten").second)
        return;

    std::string selection;
    for (size_t lane : lanes)
        selection += is_indexed ? "\\" + std::to_string(lane) : std::string(1, "xyzw"[lane]);
    for (size_t i = first + 1; i < next; i++)
        made.instead[i] = "";
    made.instead[first + 1] = is_indexed ? "operator[](\"" + selection + "\"" : selection;
    if (is_indexed)
        made.after[tokens.closer(next)].insert(0, ")");
}

} // namespace msl
