/* A module map names headers by path. This one finds sprue wherever pkg-config says it is. */
#include <sprue/sprue.h>
