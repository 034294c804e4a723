/* Loads, or stores, of one block that lie close together in every lane, such as the four of a
 * float4. Done as one, they need a few wide accesses instead of a gather each. */
#ifndef SPRUE_IR_CLUSTERS_H
#define SPRUE_IR_CLUSTERS_H

#include "ir/uniformity.h"

enum { MAX_CLUSTER_MEMBERS = 64, MAX_CLUSTER_SPAN = 128, MAX_CLUSTER_BYTES = 64 };

typedef struct cluster_member {
    LLVMValueRef access;
    int32_t offset; /* from the address of the cluster's leader */
    uint32_t size;
} cluster_member;

typedef struct cluster {
    LLVMValueRef leader; /* where all of them can be done: the first load or the last store */
    uint32_t count;
    cluster_member members[MAX_CLUSTER_MEMBERS]; /* by rising offset; stores do not overlap */
} cluster;

/* Maps each load and store of `block` whose address is not uniform to its cluster. */
void clusters_find(uniformity *analysis, LLVMBasicBlockRef block, ir_map *by_access);

#endif
