/* Memory for kernels. It lies far from the host's own, so that a kernel which runs off the end of a
 * buffer meets slack, another buffer or a fault, and never the C library's heap. */
#ifndef SPRUE_CPU_MEMORY_H
#define SPRUE_CPU_MEMORY_H

#include <stdint.h>

/* Zeroed and page-aligned, with at least 16 KiB of slack on each side. NULL if there is none. */
void *cpu_memory_allocate(uint64_t size);
void cpu_memory_free(void *memory, uint64_t size);

#endif
