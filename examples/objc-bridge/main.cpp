// Plain C++ that reaches Metal through one Objective-C++ file. From this folder:
//
//     clang++-22 -fobjc-arc main.cpp bridge.mm $(pkg-config --cflags --libs sprue-objc) && ./a.out
#include "bridge.h"

#include <cstdio>
#include <exception>

int main()
{
    try {
        std::vector<float> x = {1, 2, 3, 4}, y = {10, 20, 30, 40};
        saxpy(0.5f, x, y);
        std::printf("y: %g %g %g %g\n", y[0], y[1], y[2], y[3]);
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
