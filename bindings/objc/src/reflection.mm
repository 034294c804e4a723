#import "bridge.h"

@implementation MTLType
GETTER(MTLDataType, dataType)
@end

@implementation MTLStructMember
GETTER(NSString *, name)
GETTER(NSUInteger, offset)
GETTER(NSUInteger, argumentIndex)
GETTER(MTLDataType, dataType)
GETTER(MTLStructType *, structType)
GETTER(MTLArrayType *, arrayType)
GETTER(MTLPointerType *, pointerType)
GETTER(MTLTextureReferenceType *, textureReferenceType)
@end

@implementation MTLStructType
GETTER(NSArray *, members)

- (MTLStructMember *)memberByName:(NSString *)name
{
    return objc(cpp(self)->memberByName(cpp(name)));
}

@end

@implementation MTLArrayType
GETTER(MTLDataType, elementType)
GETTER(NSUInteger, arrayLength)
GETTER(NSUInteger, stride)
GETTER(MTLStructType *, elementStructType)
GETTER(MTLArrayType *, elementArrayType)
GETTER(MTLPointerType *, elementPointerType)
GETTER(MTLTextureReferenceType *, elementTextureReferenceType)
@end

@implementation MTLPointerType
GETTER(MTLDataType, elementType)
GETTER(MTLBindingAccess, access)
GETTER(NSUInteger, alignment)
GETTER(NSUInteger, dataSize)
GETTER(BOOL, elementIsArgumentBuffer)
GETTER(MTLStructType *, elementStructType)
GETTER(MTLArrayType *, elementArrayType)
@end

@implementation MTLTextureReferenceType
GETTER(MTLDataType, textureDataType)
GETTER(MTLTextureType, textureType)
GETTER(MTLBindingAccess, access)
GETTER(BOOL, isDepthTexture)
@end

@implementation SprueArgumentView
GETTER(NSString *, name)
GETTER(NSUInteger, index)
GETTER(MTLBindingAccess, access)
GETTER(NSUInteger, bufferAlignment)
GETTER(NSUInteger, bufferDataSize)
GETTER(MTLDataType, bufferDataType)
GETTER(MTLStructType *, bufferStructType)
GETTER(MTLPointerType *, bufferPointerType)
GETTER(NSUInteger, threadgroupMemoryAlignment)
GETTER(NSUInteger, threadgroupMemoryDataSize)
GETTER(MTLTextureType, textureType)
GETTER(MTLDataType, textureDataType)
GETTER(BOOL, isDepthTexture)
GETTER(NSUInteger, arrayLength)
@end

@implementation MTLArgument
GETTER(MTLArgumentType, type)
GETTER(BOOL, isActive)
@end

@implementation SprueBinding
GETTER(MTLBindingType, type)
GETTER(BOOL, isUsed)
GETTER(BOOL, isArgument)
@end

@implementation SprueBufferBinding
@end

@implementation SprueThreadgroupBinding
@end

@implementation SprueTextureBinding
@end

@implementation MTLFunctionConstant
GETTER(NSString *, name)
GETTER(NSUInteger, index)
GETTER(MTLDataType, type)
@end

@implementation MTLComputePipelineReflection
GETTER(NSArray *, bindings)
GETTER(NSArray *, arguments)
@end
