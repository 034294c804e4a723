// Collects Clang's messages and the front end's own, and words them for someone who wrote MSL.
#ifndef SPRUE_MSL_DIAGNOSTICS_H
#define SPRUE_MSL_DIAGNOSTICS_H

#include "msl/clang.h"

namespace msl
{

void report_error(DiagnosticsEngine &engine, SourceLocation location, const Twine &text);
void report_warning(DiagnosticsEngine &engine, SourceLocation location, const Twine &text);
void report_note(DiagnosticsEngine &engine, SourceLocation location, const Twine &text);

// A warning about invalid MSL that sprue can run as it was meant.
void report_tolerated(DiagnosticsEngine &engine, SourceLocation location, const Twine &text);

// Where the user wrote it: for a macro, the argument or else the use.
PresumedLoc place_of(const SourceManager &manager, SourceLocation location);

struct Message : StoredDiagnostic {
    SmallVector<QualType, 2> types; // those that it names
    SmallVector<uint64_t, 4> numbers;

    Message(DiagnosticsEngine::Level level, const Diagnostic &diagnostic);
};

// An error or a warning, with its notes.
struct Finding {
    Message message;
    std::vector<Message> notes;
    SourceLocation place; // in the user's source, even if the message is about the library's

    bool is_error() const { return message.getLevel() >= DiagnosticsEngine::Error; }
};

class Diagnostics : public DiagnosticConsumer
{
public:
    // The place for messages from inside the library that lead back to no line of the user's.
    void blame(SourceLocation location) { blamed = location; }

    ArrayRef<Finding> findings() const { return collected; }

    // Null if there is none.
    const Finding *first_error() const;

    // The text of the findings so far, which are then forgotten.
    std::string take_text(CompilerInstance &clang);

    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override;

private:
    std::vector<Finding> collected;
    SourceLocation blamed;
    bool is_placed = false; // whether the last finding's place is its own rather than `blamed`
};

} // namespace msl
#endif
