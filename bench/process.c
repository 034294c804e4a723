#include "process.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

const peer peers[PEER_COUNT] = {
    [SPRUE] = {"sprue", "bench-sprue", "SPRUE_THREADS", "SPRUE_CACHE"},
    [POCL] = {"PoCL", "bench-opencl", "POCL_MAX_PTHREAD_COUNT", "POCL_CACHE_DIR"},
    /* Without PoCL's vectoriser, whose gathers can make a kernel several times slower. */
    [POCL_LOOPS] = {"PoCL loops", "bench-opencl", "POCL_MAX_PTHREAD_COUNT", "POCL_CACHE_DIR",
                    "POCL_WORK_GROUP_METHOD", "loops"},
};

static char cache_folder[FILENAME_MAX];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_caches(void)
{
    nftw(cache_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void empty_caches(void)
{
    if (cache_folder[0])
        remove_caches();
    else
        atexit(remove_caches);
    snprintf(cache_folder, sizeof cache_folder, "%s/cache-XXXXXX", PROGRAM_FOLDER);
    if (!mkdtemp(cache_folder))
        err(1, "cannot make %s", cache_folder);
}

static void receive(worker *from, void *bytes, size_t size)
{
    if (fread(bytes, size, 1, from->answers) != 1)
        errx(1, "a worker failed");
}

worker start_program(const peer *who, char *const *arguments, int threads)
{
    char path[FILENAME_MAX], cache[FILENAME_MAX], count[16];
    snprintf(path, sizeof path, "%s/%s", PROGRAM_FOLDER, arguments[0]);
    snprintf(cache, sizeof cache, "%s/%d", cache_folder, (int)(who - peers));
    snprintf(count, sizeof count, "%d", threads);
    setenv(who->threads_variable, count, true);
    setenv(who->cache_variable, cache, true);
    if (who->variable)
        setenv(who->variable, who->value, true);

    int requests[2], answers[2];
    if (pipe2(requests, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0)
        err(1, "cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);

    worker started = {.requests = fdopen(requests[1], "w"), .answers = fdopen(answers[0], "r")};
    double start = now();
    if (!started.requests || !started.answers ||
        posix_spawn(&started.id, path, &actions, NULL, arguments, environ) != 0)
        errx(1, "cannot start %s", path);
    posix_spawn_file_actions_destroy(&actions);
    if (who->variable)
        unsetenv(who->variable);
    close(requests[0]);
    close(answers[1]);
    receive(&started, &started.hello, sizeof started.hello);
    started.start_seconds = now() - start;
    return started;
}

worker start_worker(const peer *who, const workload *kernel, uint32_t size, int threads)
{
    char number[16];
    snprintf(number, sizeof number, "%u", size);
    char *arguments[] = {(char *)who->program, (char *)kernel->name, number, NULL};
    return start_program(who, arguments, threads);
}

double time_dispatches(worker *asked, request_kind how, uint32_t count)
{
    double seconds;
    send_bytes(asked->requests, &(request){how, count}, sizeof(request));
    receive(asked, &seconds, sizeof seconds);
    return seconds;
}

void *fetch_output(worker *asked, size_t size)
{
    void *bytes = allocate(size);
    send_bytes(asked->requests, &(request){SEND_OUTPUT, 0}, sizeof(request));
    receive(asked, bytes, size);
    return bytes;
}

double stop_worker(worker *done)
{
    int status;
    struct rusage usage;
    fclose(done->requests);
    fclose(done->answers);
    if (wait4(done->id, &status, 0, &usage) < 0 || status != 0)
        errx(1, "a worker failed as it ended");
    return (double)usage.ru_maxrss * 1024;
}
