#import <Metal/Metal.h>

#include "bridge.h"

#include <cstring>
#include <stdexcept>

void saxpy(float scale, const std::vector<float> &x, std::vector<float> &y)
{
    @autoreleasepool {
        id<MTLDevice> device = MTLCreateSystemDefaultDevice();
        id<MTLFunction> function = [[device newDefaultLibrary] newFunctionWithName:@"saxpy"];
        NSError *error = nil;
        auto pipeline = [device newComputePipelineStateWithFunction:function error:&error];
        if (!pipeline)
            throw std::runtime_error(error.localizedDescription.UTF8String);

        NSUInteger length = y.size() * sizeof(float);
        auto input = [device newBufferWithBytes:x.data()
                                         length:length
                                        options:MTLResourceStorageModeShared];
        auto output = [device newBufferWithBytes:y.data()
                                          length:length
                                         options:MTLResourceStorageModeShared];

        id<MTLCommandBuffer> commands = [[device newCommandQueue] commandBuffer];
        id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
        [encoder setComputePipelineState:pipeline];
        [encoder setBuffer:input offset:0 atIndex:0];
        [encoder setBuffer:output offset:0 atIndex:1];
        [encoder setBytes:&scale length:sizeof scale atIndex:2];
        [encoder dispatchThreads:MTLSizeMake(y.size(), 1, 1)
            threadsPerThreadgroup:MTLSizeMake(pipeline.threadExecutionWidth, 1, 1)];
        [encoder endEncoding];
        [commands commit];
        [commands waitUntilCompleted];
        if (commands.error)
            throw std::runtime_error(commands.error.localizedDescription.UTF8String);

        std::memcpy(y.data(), output.contents, length);
    }
}
