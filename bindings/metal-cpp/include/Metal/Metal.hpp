// The compute part of Metal for C++, over sprue's C API. Nothing needs to be compiled once only, so
// NS_PRIVATE_IMPLEMENTATION and MTL_PRIVATE_IMPLEMENTATION may be defined anywhere or nowhere.
#pragma once

#include "parts/capture.hpp"
#include "parts/device.hpp"
