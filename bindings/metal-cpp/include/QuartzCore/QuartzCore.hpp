// Many compute programs include this header and use nothing of it. sprue has no layers or
// drawables.
#pragma once

#include <Metal/Metal.hpp>

namespace CA
{
}
