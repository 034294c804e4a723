#include "msl/deferral.h"

#include "msl/diagnostics.h"
#include "msl/private_access.h"

namespace msl
{
namespace
{

// Below this many, a whole parse takes tens of milliseconds, and finds every error at once.
constexpr size_t FEWEST_TOKENS = 20000;

// "" unless the tokens from `i` are string literals with no escapes, and then a parenthesis.
std::string plain_string_at(const Preprocessor &preprocessor, const Tokens &tokens, size_t i)
{
    std::string text;
    for (; tokens[i].is(tok::string_literal); i++) {
        std::string spelling = preprocessor.getSpelling(tokens[i]);
        if (spelling.front() != '"' || spelling.back() != '"' || StringRef(spelling).contains('\\'))
            return "";
        text += StringRef(spelling).drop_front().drop_back();
    }
    return tokens[i].is(tok::r_paren) ? text : "";
}

std::optional<DeferredKernel> kernel_at(const Preprocessor &preprocessor, const Tokens &tokens,
                                        size_t i)
{
    if (!tokens.opens_attribute(i + 1) || tokens.word(i + 3) != "host_name" ||
        !tokens[i - 1].isOneOf(tok::semi, tok::r_brace))
        return std::nullopt;
    size_t next = tokens.closer(i + 1) + 1, end = tokens.skip_to(i, {tok::semi});
    std::string name = plain_string_at(preprocessor, tokens, i + 5);
    if (name.empty() || tokens[end].isNot(tok::semi) ||
        tokens.word(tokens.opens_attribute(next) ? next + 2 : next) != "kernel")
        return std::nullopt;
    return DeferredKernel{name, tokens[i + 3].getLocation(), i, end + 1};
}

} // namespace

bool Deferral::is_worthwhile(const Tokens &tokens)
{
    return tokens.end() >= FEWEST_TOKENS;
}

// Only those outside any braces, since they will be parsed at the end.
Deferral::Deferral(Parser &parser, const Tokens &tokens) : parser(parser)
{
    for (size_t i = 0; (i = tokens.skip_to(i, {tok::kw_template})) < tokens.end(); i++)
        if (std::optional<DeferredKernel> kernel = kernel_at(parser.getPreprocessor(), tokens, i))
            skipped.push_back(std::move(*kernel));
}

void Deferral::parse_bodies_on_demand()
{
    Sema &sema = parser.getActions();
    note_declarations(sema.Context.getTranslationUnitDecl());
    auto parse_body = [](void *self, LateParsedTemplate &body) {
        auto *deferral = static_cast<Deferral *>(self);
        deferral->require_same_meaning(body.Toks);
        parse_delayed_body(deferral->parser, body);
    };
    sema.SetLateTemplateParser(parse_body, this);
}

void Deferral::note_declarations(const DeclContext *scope)
{
    for (const Decl *decl : scope->noload_decls()) {
        if (decl->isFromASTFile() || decl->isImplicit())
            continue;
        if (const auto *named = dyn_cast<NamedDecl>(decl); named && named->isFirstDecl())
            note_declaration(named);
        if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(decl))
            note_declarations(cast<DeclContext>(decl));
    }
}

void Deferral::note_declaration(const NamedDecl *decl)
{
    if (const auto *directive = dyn_cast<UsingDirectiveDecl>(decl)) {
        if (using_directives
                .insert({decl->getDeclContext()->getPrimaryContext(),
                         directive->getNominatedNamespace()->getCanonicalDecl()})
                .second)
            last_sweeping_change = decl->getLocation();
    } else if (const IdentifierInfo *name = decl->getIdentifier()) {
        last_declared[name] = decl->getLocation();
    } else if (!decl->getDeclName().isEmpty()) {
        last_sweeping_change = decl->getLocation();
    }
}

void Deferral::require_same_meaning(ArrayRef<Token> code)
{
    Sema &sema = parser.getActions();
    SourceLocation start = code.front().getLocation();
    auto is_later = [&](SourceLocation location) {
        return location.isValid() && sema.SourceMgr.isBeforeInTranslationUnit(start, location);
    };
    auto is_declared_later = [&](const Token &token) {
        return token.is(tok::identifier) &&
               is_later(last_declared.lookup(token.getIdentifierInfo()));
    };
    if (is_later(last_sweeping_change) || llvm::any_of(code, is_declared_later))
        report_error(sema.Diags, start, "this cannot be parsed out of order");
}

} // namespace msl
