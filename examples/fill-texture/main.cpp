// Fills an 11 by 7 texture with groups of 4 by 4, by both kinds of dispatch. From this folder:
//
//     c++ -std=c++17 main.cpp $(pkg-config --cflags --libs sprue-metal-cpp) && ./a.out
#include <Metal/Metal.hpp>

#include <cstdio>

constexpr NS::UInteger width = 11, height = 7;

static void show(MTL::Texture *image)
{
    unsigned char rows[height][width];
    image->getBytes(rows, sizeof rows[0], MTL::Region::Make2D(0, 0, width, height), 0);
    for (const auto &row : rows) {
        for (int texel : row)
            std::printf("%3d", texel);
        std::printf("\n");
    }
}

int main()
{
    auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    auto device = NS::TransferPtr(MTL::CreateSystemDefaultDevice());
    auto queue = NS::TransferPtr(device->newCommandQueue());
    NS::Error *error = nullptr;
    auto library = NS::TransferPtr(device->newLibrary(MTLSTR("fill.metal"), &error));
    if (!library) {
        std::fprintf(stderr, "%s\n", error->localizedDescription()->utf8String());
        return 1;
    }
    auto function = NS::TransferPtr(library->newFunction(MTLSTR("fill")));
    auto pipeline = NS::TransferPtr(device->newComputePipelineState(function.get(), &error));

    auto *descriptor =
        MTL::TextureDescriptor::texture2DDescriptor(MTL::PixelFormatR8Uint, width, height, false);
    descriptor->setUsage(MTL::TextureUsageShaderWrite);
    const MTL::Size group(4, 4, 1);

    for (bool wholeGroups : {false, true}) {
        auto image = NS::TransferPtr(device->newTexture(descriptor));
        MTL::CommandBuffer *commands = queue->commandBuffer();
        MTL::ComputeCommandEncoder *encoder = commands->computeCommandEncoder();
        encoder->setComputePipelineState(pipeline.get());
        encoder->setTexture(image.get(), 0);
        if (wholeGroups)
            encoder->dispatchThreadgroups(MTL::Size((width + 3) / 4, (height + 3) / 4, 1), group);
        else
            encoder->dispatchThreads(MTL::Size(width, height, 1), group);
        encoder->endEncoding();
        commands->commit();
        commands->waitUntilCompleted();

        std::puts(wholeGroups ? "dispatchThreadgroups:" : "dispatchThreads:");
        show(image.get());
    }
}
