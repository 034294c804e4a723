// Encoding indirect commands from a kernel.
#pragma once

namespace __commands {
#include "abi.h"
}

namespace metal {

struct compute_pipeline_state {
    ulong __id;
};

struct command_buffer {
    device __commands::indirect_header *__header;

    size_t size() const { return __header->count; }
};

inline bool is_null_command_buffer(command_buffer commands) { return !commands.__header; }

inline bool is_null_compute_pipeline_state(compute_pipeline_state pipeline)
{
    return !pipeline.__id;
}

// Stands for one command, so a copy of it stands for the same one.
class compute_command {
public:
    explicit compute_command(command_buffer commands, uint index) : __header(commands.__header)
    {
        uint count = __header->count;
        ulong offset = ulong(__fits(index, count) ? index : count) * __header->record_size;
        __record = (device __commands::indirect_record *)((device char *)(__header + 1) + offset);
    }

    void set_compute_pipeline_state(compute_pipeline_state pipeline)
    {
        __change()->pipeline = pipeline.__id;
    }

    void set_kernel_buffer(const device void *buffer, uint slot) { __bind((ulong)buffer, slot); }
    void set_kernel_buffer(constant void *buffer, uint slot) { __bind((ulong)buffer, slot); }

    void set_threadgroup_memory_length(uint length, uint slot)
    {
        if (__fits(slot, __commands::INDIRECT_GROUP_SLOTS))
            __change()->group_memory[slot] = length;
    }

    void set_barrier() { __change()->has_barrier = true; }
    void clear_barrier() { __change()->has_barrier = false; }

    void concurrent_dispatch_threadgroups(uint3 groups, uint3 group_size)
    {
        __dispatch(__commands::INDIRECT_BY_GROUPS, groups, group_size);
    }

    void concurrent_dispatch_threads(uint3 threads, uint3 group_size)
    {
        __dispatch(__commands::INDIRECT_BY_THREADS, threads, group_size);
    }

    void copy_command(compute_command source)
    {
        if (source.__header->record_size != __header->record_size) {
            __header->has_overrun = true;
            return;
        }
        for (uint i = 0; i < __header->record_size / sizeof(ulong); i++)
            ((device ulong *)__record)[i] = ((device ulong *)source.__record)[i];
        __change();
    }

    void reset()
    {
        for (uint i = 0; i < __header->record_size / sizeof(ulong); i++)
            ((device ulong *)__record)[i] = 0;
        __change();
    }

private:
    device __commands::indirect_header *__header;
    device __commands::indirect_record *__record;

    bool __fits(uint index, uint count)
    {
        if (index >= count)
            __header->has_overrun = true;
        return index < count;
    }

    device __commands::indirect_record *__change()
    {
        __header->has_changes = true;
        __record->is_changed = true;
        return __record;
    }

    void __bind(ulong address, uint slot)
    {
        if (__fits(slot, __header->buffer_slots))
            ((device ulong *)(__change() + 1))[slot] = address;
    }

    void __dispatch(uint kind, uint3 extent, uint3 group_size)
    {
        __change()->dispatch = kind;
        for (int axis = 0; axis < 3; axis++) {
            __record->extent[axis] = extent[axis];
            __record->group[axis] = group_size[axis];
        }
    }
};

} // namespace metal
