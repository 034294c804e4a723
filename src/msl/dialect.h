// The language that a unit is written in: its version, its macros, and the C++ that stands for it.
#ifndef SPRUE_MSL_DIALECT_H
#define SPRUE_MSL_DIALECT_H

#include "msl/msl.h"

#include <optional>
#include <string>
#include <vector>

namespace msl
{

struct Dialect {
    std::string path;
    std::vector<std::string> macros, include_folders;
    unsigned version = 320; // __METAL_VERSION__
    bool is_ios = false;
    bool fast_math = true;

    // Nothing if the standard is unknown.
    static std::optional<Dialect> of(const msl_request &request);

    // As `clang -cc1` takes them.
    std::vector<std::string> clang_arguments() const;

    // The text between the standard library and the main file.
    std::string prologue() const;
};

} // namespace msl
#endif
