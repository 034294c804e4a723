#pragma once

#include <vector>

// y += scale * x, on Metal's default device. Throws std::runtime_error.
void saxpy(float scale, const std::vector<float> &x, std::vector<float> &y);
