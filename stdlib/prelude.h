// The whole standard library. It is precompiled into libsprue and comes before every source file,
// so <metal_stdlib> and its parts are empty. Headers that a file must ask for are in include/.
//
// To add a header, write it in MSL, begin it with `#pragma once`, and list it below after those
// that it needs. Beyond MSL it may use Clang's built-ins, explicit object parameters, and pointers
// and references with no address space, which bind to any. Begin private names with two
// underscores. The front end drops the line numbers of all functions here, and reports an error in
// one of them, such as a failed static_assert, at the user's line that led to it.

#include "core/macros.h"
#include "core/scalars.h"

#include "core/traits.h"

#include "core/array.h"
#include "core/vector.h"

#include "core/limits.h"
#include "core/matrix.h"
#include "core/type_names.h"

#include "core/casts.h"

// Functions
#include "functions/apple_builtins.h"
#include "functions/atomic.h"
#include "functions/barriers.h"
#include "functions/common.h"
#include "functions/constants.h"
#include "functions/curves.h"
#include "functions/geometric.h"
#include "functions/integer.h"
#include "functions/logging.h"
#include "functions/math.h"
#include "functions/pack.h"
#include "functions/relational.h"
#include "functions/simdgroup.h"
#include "functions/simdgroup_matrix.h"

#include "texture/types.h"

#include "commands/command_buffer.h"
#include "graphics.h"

// Shipped shaders use its names without including it.
#include "include/simd/simd.h"
