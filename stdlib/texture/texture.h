// Textures and samplers. Texels are linear memory, and all that touches them is ordinary code.
#pragma once

#include "format.h"

#include "cube.h"
#include "decode.h"
#include "encode.h"
#include "sampler.h"

#include "filter.h"

#include "methods.h"

#include "types.h"
