/* GNUstep's headers look for the blocks runtime under this name. */
#pragma once

#include <Block.h>
