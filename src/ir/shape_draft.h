/* Putting a shape together: start from one part, split it wherever a rule cannot relate two lanes,
 * give each lane a position within its part, and finish. */
#ifndef SPRUE_IR_SHAPE_DRAFT_H
#define SPRUE_IR_SHAPE_DRAFT_H

#include "ir/shape.h"

/* Parts two lanes whose keys differ. */
void draft_split(shape *draft, const int64_t *keys);

/* Parts the lanes that `other` does. */
void draft_split_like(shape *draft, const shape *other);

/* Parts the lanes unless `other` is equal in them. */
void draft_split_by_value(shape *draft, const shape *other);

/* Sets the range, unless it does not fit the type. */
void draft_set_range(shape *draft, __int128 least, __int128 most);

shape draft_finish(shape *draft);

#endif
