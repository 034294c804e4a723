#include "runtime/device.h"
#include "runtime/heap.h"

#include <inttypes.h>
#include <string.h>

static sprue_status check_desc(const sprue_device *device, const sprue_buffer_desc *desc,
                               sprue_error **error)
{
    if (!desc->length)
        return fail_with(error, SPRUE_ERROR_INVALID_ARGUMENT, "a buffer needs at least one byte");
    if (desc->length > device->info.max_buffer_length)
        return fail_with(error, SPRUE_ERROR_OUT_OF_MEMORY,
                         "%" PRIu64 " bytes are more than the device's limit of %" PRIu64,
                         desc->length, device->info.max_buffer_length);
    if ((unsigned)desc->storage > SPRUE_STORAGE_PRIVATE ||
        (unsigned)desc->hazard_tracking > SPRUE_HAZARDS_TRACKED)
        return fail_with(error, SPRUE_ERROR_INVALID_ARGUMENT,
                         "the storage mode or the hazard tracking mode is unknown");
    if (desc->no_copy && (desc->bytes || desc->heap || desc->storage == SPRUE_STORAGE_PRIVATE))
        return fail_with(error, SPRUE_ERROR_INVALID_ARGUMENT,
                         "a no-copy buffer cannot be private, be in a heap or have initial bytes");
    return SPRUE_OK;
}

static sprue_status obtain_memory(sprue_buffer *buffer, const sprue_buffer_desc *desc,
                                  sprue_error **error)
{
    if (desc->heap)
        return heap_place(buffer, desc, error);
    sprue_device *device = sprue_device_of(buffer);
    sprue_status status = desc->no_copy
                              ? device->backend->adopt(device->hardware, desc->no_copy,
                                                       desc->length, &buffer->memory, error)
                              : device->backend->allocate(device->hardware, desc->length,
                                                          desc->storage, &buffer->memory, error);
    if (status == SPRUE_OK) {
        device->allocated_size += sprue_resource_allocated_size(buffer);
        device->far_buffers += desc->length > NEAR_MEMORY_LIMIT;
    }
    return status;
}

static void destroy_buffer(void *self)
{
    sprue_buffer *buffer = self;
    sprue_device *device = sprue_device_of(buffer);
    if (buffer->heap) {
        heap_vacate(buffer);
        sprue_release(buffer->heap);
    } else if (buffer->memory.address) {
        device->allocated_size -= sprue_resource_allocated_size(buffer);
        device->far_buffers -= buffer->memory.size > NEAR_MEMORY_LIMIT;
        device->backend->free(device->hardware, &buffer->memory);
    }
    callback_context_release(buffer->no_copy);
}

static const object_type buffer_type = {SPRUE_OBJECT_BUFFER, sizeof(sprue_buffer), destroy_buffer};

sprue_status sprue_buffer_create(sprue_device *device, const sprue_buffer_desc *given_desc,
                                 sprue_buffer **out, sprue_error **error)
{
    sprue_buffer_desc desc;
    sprue_status status =
        begin_creation(device, SPRUE_OBJECT_DEVICE, given_desc, &desc, sizeof desc, out, error);
    if (status != SPRUE_OK || (status = check_desc(device, &desc, error)) != SPRUE_OK)
        return status;
    sprue_buffer *buffer = object_create(&buffer_type, device, desc.label);
    if (!buffer)
        return fail_out_of_memory(error);
    buffer->base.buffer = buffer;
    buffer->memory.size = desc.length;
    buffer->storage = desc.storage;
    buffer->hazard_tracking = desc.hazard_tracking ? desc.hazard_tracking : SPRUE_HAZARDS_TRACKED;
    atomic_init(&buffer->purgeable, SPRUE_PURGEABLE_NON_VOLATILE);

    status = obtain_memory(buffer, &desc, error);
    if (status == SPRUE_OK) {
        buffer->base.base.id = buffer->memory.address;
        if (desc.no_copy)
            buffer->no_copy = (callback_context){desc.no_copy_context, desc.no_copy_release};
        if (desc.bytes)
            memcpy(buffer->memory.host, desc.bytes, desc.length);
    }
    return end_creation(status, buffer, out);
}

uint64_t sprue_buffer_length(const sprue_buffer *buffer)
{
    return buffer->memory.size;
}

void *sprue_buffer_contents(sprue_buffer *buffer)
{
    return buffer->storage == SPRUE_STORAGE_PRIVATE ? NULL : buffer->memory.host;
}

sprue_status buffer_check_range(const sprue_buffer *buffer, sprue_range bytes, sprue_error **error)
{
    const char *label = sprue_label(buffer);
    return check_range(bytes, buffer->memory.size, "bytes", label ? label : "the buffer", error);
}

/* With unified memory, both copies of a managed buffer are the same bytes. */
sprue_status sprue_buffer_did_modify(sprue_buffer *buffer, sprue_range range, sprue_error **error)
{
    sprue_error *failure = NULL;
    if (object_check(buffer, SPRUE_OBJECT_BUFFER, NULL, &failure) == SPRUE_OK)
        buffer_check_range(buffer, range, &failure);
    return report_finding(buffer, failure, error);
}
