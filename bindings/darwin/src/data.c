#include "object.h"

#include <stdlib.h>
#include <string.h>

struct dispatch_data {
    object base;
    size_t size;
    unsigned char bytes[];
};

/* Only its address matters. */
const dispatch_block_t _dispatch_data_destructor_free = ^{
};

dispatch_data_t dispatch_data_create(const void *bytes, size_t size, dispatch_queue_t queue,
                                     dispatch_block_t destructor)
{
    dispatch_data_t data = size < SIZE_MAX / 2 ? object_create(sizeof *data + size) : NULL;
    if (data && size > 0) {
        data->size = size;
        memcpy(data->bytes, bytes, size);
    }
    if (destructor == DISPATCH_DATA_DESTRUCTOR_FREE)
        free((void *)bytes);
    else if (destructor)
        dispatch_async(queue ? queue : dispatch_get_global_queue(0, 0), destructor);
    return data;
}

dispatch_data_t dispatch_data_create_map(dispatch_data_t data, const void **bytes, size_t *size)
{
    if (bytes)
        *bytes = data->bytes;
    if (size)
        *size = data->size;
    dispatch_retain(data);
    return data;
}

size_t dispatch_data_get_size(dispatch_data_t data)
{
    return data->size;
}
