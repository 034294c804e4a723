#include "msl/repairs.h"

#include "msl/library_types.h"

namespace msl
{
namespace
{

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

// The token after the last swizzle, in a chain of selections that has the token `i` in it.
size_t end_of_swizzles(const Tokens &tokens, size_t i)
{
    if (tokens[i].is(tok::r_square)) {
        for (size_t close = i;
             i > 0 && (tokens[i].isNot(tok::l_square) || tokens.closer(i) != close);)
            i--;
        return i;
    }
    for (i++; !swizzle_at(tokens, i).empty();)
        i += 2;
    return i;
}

// The lanes that the swizzles from `first` to `end` select together. Empty if they are not valid.
Lanes compose_swizzles(const Tokens &tokens, size_t first, size_t end)
{
    Lanes lanes = {0, 1, 2, 3};
    for (size_t i = first; i < end; i += 2) {
        Lanes picks = swizzle_at(tokens, i);
        if (lanes.size() < 2 ||
            llvm::any_of(picks, [&](size_t pick) { return pick >= lanes.size(); }))
            return {};
        for (size_t &pick : picks)
            pick = lanes[pick];
        lanes = picks;
    }
    return lanes;
}

bool is_short_float(QualType type)
{
    return type->isFloat16Type() || type->isBFloat16Type();
}

// Whether a scalar or a vector can become the class by way of a vector. `types` are those two.
bool converts_through_vector(ArrayRef<QualType> types)
{
    auto is_vector = [](QualType type) {
        const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
        return record && is_vector_class(record);
    };
    if (types.size() != 2 || !(types[0]->isArithmeticType() || is_vector(types[0])))
        return false;
    const CXXRecordDecl *target = types[1].getNonReferenceType()->getAsCXXRecordDecl();
    return target && target->hasDefinition() && !is_in_stdlib(target) &&
           llvm::any_of(target->ctors(), [&](const CXXConstructorDecl *constructor) {
               return constructor->isConvertingConstructor(/*AllowExplicit=*/false) &&
                      constructor->getNumParams() > 0 &&
                      constructor->getMinRequiredArguments() <= 1 &&
                      is_vector(constructor->getParamDecl(0)->getType());
           });
}

bool is_in_template(const Finding &error)
{
    return llvm::any_of(error.notes, [](const Message &note) {
        return note.getMessage().starts_with("in instantiation of");
    });
}

// stdlib/core/casts.h says what these do.
constexpr StringRef WIDEN = "(::metal::__repair<::metal::__widening>(),";
constexpr StringRef LOAD = "(::metal::__repair<::metal::__loading>(),";
constexpr StringRef CONVERT = "(::metal::__repair<::metal::__converting>(),";

} // namespace

bool Repairs::learn_from(const Parse &failed)
{
    tokens = &failed.tokens;
    has_conversion_operators = false;
    for (size_t i = 0; i < tokens->end(); i++)
        has_conversion_operators |=
            (*tokens)[i].is(tok::kw_operator) && !tokens->word(i + 1).empty();

    size_t count = tried.size();
    for (const Finding &finding : failed.diagnostics.findings()) {
        if (!finding.is_error())
            continue;
        repair(finding);
        if (!is_in_template(finding))
            repair_conversion(finding);
    }
    if (tried.size() > count)
        return true;
    // The last resort, since it slows every access to device memory.
    return !failed.deferral && failed.rewriter && failed.rewriter->notes.has_coherent &&
           !std::exchange(made.drops_coherent, true);
}

void Repairs::repair(const Finding &error)
{
    ArrayRef<CharSourceRange> ranges = error.message.getRanges();
    ArrayRef<QualType> types = error.message.types;
    SourceLocation location = error.message.getLocation();
    switch (error.message.getID()) {
    case diag::err_conditional_ambiguous:
    case diag::err_typecheck_cond_incompatible_operands:
        for (CharSourceRange arm : ranges)
            wrap(find(arm), LOAD, ")");
        break;
    case diag::err_bad_cxx_cast_generic:
        if (!ranges.empty() && llvm::all_of(types, is_short_float))
            wrap(find(ranges.back()), WIDEN, ")");
        break;
    case diag::err_as_qualified_auto_decl:
        wrap(find(CharSourceRange::getTokenRange(location)), "__attribute__((sprue_static))", "");
        break;
    case diag::err_cannot_find_suitable_accessor:
    case diag::err_ovl_no_viable_member_function_in_call:
    case diag::err_typecheck_expression_not_modifiable_lvalue:
        if (std::optional<size_t> i = tokens->find(ranges.empty() ? location : ranges[0].getEnd()))
            flatten_swizzles(*i);
        break;
    default: break;
    }
}

// Not for templates: in another instantiation, these could choose another overload.
void Repairs::repair_conversion(const Finding &error)
{
    ArrayRef<CharSourceRange> ranges = error.message.getRanges();
    switch (error.message.getID()) {
    case diag::err_typecheck_nonviable_condition:
        if (!ranges.empty() && converts_through_vector(error.message.types))
            return wrap(find(ranges[0]), "{", "}");
        [[fallthrough]];
    case diag::err_init_conversion_failed:
    case diag::err_ovl_no_viable_oper:
    case diag::err_typecheck_convert_incompatible:
    case diag::err_typecheck_invalid_operands:
        for (CharSourceRange operand : ranges)
            if (std::optional<Span> span = find(operand))
                repair_operand(*span);
        break;
    case diag::err_ovl_no_viable_function_in_call:
    case diag::err_ovl_no_viable_function_in_init:
    case diag::err_ovl_no_viable_member_function_in_call: repair_call(error); break;
    default: break;
    }
}

void Repairs::repair_call(const Finding &error)
{
    std::optional<size_t> name = tokens->find(error.message.getLocation());
    if (!name || error.notes.empty())
        return;
    size_t open = tokens->skip_to(*name, {tok::l_paren, tok::semi});
    if ((*tokens)[open].isNot(tok::l_paren))
        return;
    SmallVector<Span> arguments = tokens->arguments(open);

    constexpr size_t ARGUMENT_NUMBER = 3; // among those of the note; it counts from 1
    for (const Message &note : error.notes)
        if (note.getID() == diag::note_ovl_candidate_bad_conv &&
            converts_through_vector(note.types) && note.numbers.size() > ARGUMENT_NUMBER &&
            note.numbers[ARGUMENT_NUMBER] - 1 < arguments.size())
            return wrap(arguments[note.numbers[ARGUMENT_NUMBER] - 1], "{", "}");
    for (Span argument : arguments)
        repair_operand(argument);
}

void Repairs::repair_operand(Span operand)
{
    const Token &first = (*tokens)[operand.first], &last = (*tokens)[operand.last];
    if (first.is(tok::string_literal) && last.is(tok::string_literal))
        wrap(operand, "(const __attribute__((address_space(4))) char *)", "");
    else if (has_conversion_operators && !first.isOneOf(tok::l_brace, tok::numeric_constant) &&
             last.isNot(tok::ellipsis))
        wrap(operand, CONVERT, ")");
}

std::optional<Span> Repairs::find(CharSourceRange range) const
{
    std::optional<size_t> first = tokens->find(range.getBegin()),
                          last = tokens->find(range.getEnd());
    return first && last ? std::optional(Span{*first, *last}) : std::nullopt;
}

void Repairs::wrap(std::optional<Span> span, StringRef before, StringRef after)
{
    if (!span || !tried.emplace(span->first, span->last, before).second)
        return;
    // An outer error shows only once the inner one is gone, so later repairs go outside.
    made.before[span->first].insert(0, before.str());
    made.after[span->last] += after;
}

// `.zyx.xy` becomes `.zy`, and `.zyx[i]` becomes `.operator[]("\2\1\0"[i])`. What looks like an
// earlier swizzle may be a struct's member, so each attempt takes in only one more.
void Repairs::flatten_swizzles(size_t near)
{
    size_t end = end_of_swizzles(*tokens, near);
    bool is_indexed = (*tokens)[end].is(tok::l_square);
    size_t first = end - (is_indexed ? 2 : 4);
    while (tried.count({first, end, "flatten"}))
        first -= 2;
    Lanes lanes = compose_swizzles(*tokens, first, end);
    if (lanes.empty() || first > end)
        return;
    tried.emplace(first, end, "flatten");

    std::string selection;
    for (size_t lane : lanes)
        selection += is_indexed ? "\\" + std::to_string(lane) : std::string(1, "xyzw"[lane]);
    for (size_t i = first + 1; i < end; i++)
        made.instead[i] = "";
    made.instead[first + 1] = is_indexed ? "operator[](\"" + selection + "\"" : selection;
    if (is_indexed)
        made.instead[tokens->closer(end)] = "])";
}

} // namespace msl
