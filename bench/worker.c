/* Usage: bench-PEER KERNEL SIZE. Serves the driver's requests over standard input and output. */
#include "peer.h"

static char *read_source(const char *name)
{
    char path[FILENAME_MAX], *source = NULL;
    size_t capacity = 0;
    snprintf(path, sizeof path, "%s/%s%s", KERNEL_FOLDER, name, peer_extension);
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&source, &capacity, '\0', file) < 0)
        err(1, "cannot read %s", path);
    fclose(file);
    return source;
}

static void serve(void *output, size_t output_size)
{
    request asked;
    while (fread(&asked, sizeof asked, 1, stdin) == 1) {
        if (asked.kind == SEND_OUTPUT) {
            peer_read_output(output, output_size);
            send_bytes(stdout, output, output_size);
        } else {
            double start = now();
            peer_dispatch(asked.kind, asked.count);
            double seconds = (now() - start) / asked.count;
            send_bytes(stdout, &seconds, sizeof seconds);
        }
    }
}

int main(int argc, char **argv)
{
    const workload *chosen = argc == 3 ? find_workload(argv[1]) : NULL;
    if (!chosen)
        errx(2, "run `bench` instead");
    greeting hello = {.seconds = -1, .kernel_count = 1};
    if (!peer_open(hello.description, sizeof hello.description) && chosen->plain_twin) {
        send_bytes(stdout, &hello, sizeof hello);
        return 0;
    }

    job work = chosen->plan((uint32_t)strtoul(argv[2], NULL, 10));
    void *bytes[MAX_ARGUMENTS] = {0};
    for (int i = 0; work.arguments[i].kind; i++)
        bytes[i] = argument_bytes(&work, i);
    char *source = read_source(chosen->name);
    size_t output_size = argument_size(work.arguments[0]);

    double start = now();
    peer_compile(source, chosen->name);
    peer_bind(&work, bytes);
    peer_dispatch(WAIT_FOR_EACH, 1);
    peer_read_output(bytes[0], output_size);
    hello.seconds = now() - start;
    send_bytes(stdout, &hello, sizeof hello);

    serve(bytes[0], output_size);
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        free(bytes[i]);
    free(source);
    return 0;
}
