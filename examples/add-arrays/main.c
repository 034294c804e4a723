/* Adds two arrays with a Metal kernel, through sprue's C API. From this folder:
 *
 *     cc main.c $(pkg-config --cflags --libs sprue) && ./a.out
 */
#include <sprue/sprue.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000000 };

static sprue_error *error;

static void check(sprue_status status)
{
    if (status != SPRUE_OK) {
        fprintf(stderr, "%s\n", sprue_error_message(error));
        exit(EXIT_FAILURE);
    }
}

static sprue_pipeline *make_pipeline(sprue_device *device, const char *path, const char *name)
{
    sprue_library *library;
    sprue_library_desc source = {sizeof source, .paths = &path, .path_count = 1};
    check(sprue_library_create(device, &source, &library, &error));

    sprue_function *function;
    sprue_function_desc kernel = {sizeof kernel, .name = name};
    check(sprue_function_create(library, &kernel, &function, &error));

    sprue_pipeline *pipeline;
    sprue_pipeline_desc state = {sizeof state, .function = function};
    check(sprue_pipeline_create(device, &state, &pipeline, &error));

    sprue_release(function);
    sprue_release(library);
    return pipeline;
}

static void run(sprue_queue *queue, sprue_pipeline *pipeline, sprue_buffer *buffers[3])
{
    sprue_command_buffer *commands;
    sprue_encoder *encoder;
    check(sprue_command_buffer_create(queue, NULL, &commands, &error));
    check(sprue_encoder_create(commands, NULL, &encoder, &error));

    sprue_encoder_set_pipeline(encoder, pipeline);
    for (uint32_t slot = 0; slot < 3; slot++)
        sprue_encoder_set_buffer(encoder, slot, buffers[slot], 0);
    sprue_size threads = {COUNT, 1, 1};
    sprue_size group = sprue_pipeline_suggest_group_size(pipeline, threads);
    sprue_encoder_dispatch_threads(encoder, threads, group);
    sprue_encoder_end(encoder);

    check(sprue_command_buffer_commit(commands, &error));
    check(sprue_command_buffer_wait(commands, &error));
    sprue_release(encoder);
    sprue_release(commands);
}

int main(void)
{
    sprue_device *device;
    sprue_queue *queue;
    check(sprue_device_default(&device, &error));
    check(sprue_queue_create(device, NULL, &queue, &error));
    sprue_pipeline *pipeline = make_pipeline(device, "add.metal", "add_arrays");

    sprue_buffer *buffers[3];
    sprue_buffer_desc array = {sizeof array, .length = COUNT * sizeof(float)};
    for (int i = 0; i < 3; i++)
        check(sprue_buffer_create(device, &array, &buffers[i], &error));
    float *left = sprue_buffer_contents(buffers[0]);
    float *right = sprue_buffer_contents(buffers[1]);
    for (int i = 0; i < COUNT; i++) {
        left[i] = (float)i;
        right[i] = 0.5f * (float)i;
    }

    run(queue, pipeline, buffers);

    const float *sum = sprue_buffer_contents(buffers[2]);
    int right_sums = 0;
    for (int i = 0; i < COUNT; i++)
        right_sums += sum[i] == left[i] + right[i];
    printf("device: %s\n", sprue_device_get_info(device)->name);
    printf("sum: %g %g %g ... %.1f\n", sum[0], sum[1], sum[2], sum[COUNT - 1]);
    printf("%d of %d sums are right\n", right_sums, COUNT);

    for (int i = 0; i < 3; i++)
        sprue_release(buffers[i]);
    sprue_release(pipeline);
    sprue_release(queue);
    sprue_release(device);
    return right_sums == COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}
