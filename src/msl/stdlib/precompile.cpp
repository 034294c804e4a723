// Usage: precompile_stdlib OUTPUT. A step of the build.
#include "msl/stdlib/precompile.h"
#include "core/file.h"

#include <cstdio>

int main(int count, char **arguments)
{
    if (count != 2)
        return 2;
    std::string messages;
    std::string header = msl::precompile_stdlib(messages);
    fputs(messages.c_str(), stderr);
    if (header.empty())
        return 1;
    if (!file_write(arguments[1], header.data(), header.size())) {
        perror(arguments[1]);
        return 1;
    }
    return 0;
}
