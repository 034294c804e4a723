#import "types.h"

@class MTLArrayType, MTLPointerType, MTLStructType, MTLTextureReferenceType;

@interface MTLType : SprueObject
@property(readonly) MTLDataType dataType;
@end

@interface MTLStructMember : SprueObject
@property(readonly) NSString *name;
@property(readonly) NSUInteger offset;
@property(readonly) NSUInteger argumentIndex;
@property(readonly) MTLDataType dataType;
- (MTLStructType *)structType;
- (MTLArrayType *)arrayType;
- (MTLPointerType *)pointerType;
- (MTLTextureReferenceType *)textureReferenceType;
@end

@interface MTLStructType : MTLType
@property(readonly) NSArray<MTLStructMember *> *members;
- (MTLStructMember *)memberByName:(NSString *)name;
@end

@interface MTLArrayType : MTLType
@property(readonly) MTLDataType elementType;
@property(readonly) NSUInteger arrayLength;
@property(readonly) NSUInteger stride;
- (MTLStructType *)elementStructType;
- (MTLArrayType *)elementArrayType;
- (MTLPointerType *)elementPointerType;
- (MTLTextureReferenceType *)elementTextureReferenceType;
@end

@interface MTLPointerType : MTLType
@property(readonly) MTLDataType elementType;
@property(readonly) MTLBindingAccess access;
@property(readonly) NSUInteger alignment;
@property(readonly) NSUInteger dataSize;
@property(readonly) BOOL elementIsArgumentBuffer;
- (MTLStructType *)elementStructType;
- (MTLArrayType *)elementArrayType;
@end

@interface MTLTextureReferenceType : MTLType
@property(readonly) MTLDataType textureDataType;
@property(readonly) MTLTextureType textureType;
@property(readonly) MTLBindingAccess access;
@property(readonly) BOOL isDepthTexture;
@end

/* sprue's own: the groups of properties that MTLArgument shares with the bindings. */

@protocol SprueArgumentDetails <NSObject>
@property(readonly) NSString *name;
@property(readonly) NSUInteger index;
@property(readonly) MTLBindingAccess access;
@end

@protocol SprueBufferDetails
@property(readonly) NSUInteger bufferAlignment;
@property(readonly) NSUInteger bufferDataSize;
@property(readonly) MTLDataType bufferDataType;
@property(readonly) MTLStructType *bufferStructType;
@property(readonly) MTLPointerType *bufferPointerType;
@end

@protocol SprueThreadgroupDetails
@property(readonly) NSUInteger threadgroupMemoryAlignment;
@property(readonly) NSUInteger threadgroupMemoryDataSize;
@end

@protocol SprueTextureDetails
@property(readonly) MTLTextureType textureType;
@property(readonly) MTLDataType textureDataType;
@property(readonly, getter=isDepthTexture) BOOL depthTexture;
@property(readonly) NSUInteger arrayLength;
@end

@interface SprueArgumentView : SprueObject <SprueArgumentDetails, SprueBufferDetails,
                                            SprueThreadgroupDetails, SprueTextureDetails>
@end

@interface MTLArgument : SprueArgumentView
@property(readonly) MTLArgumentType type;
@property(readonly, getter=isActive) BOOL active;
@end

@protocol MTLBinding <SprueArgumentDetails>
@property(readonly) MTLBindingType type;
@property(readonly, getter=isUsed) BOOL used;
@property(readonly, getter=isArgument) BOOL argument;
@end

@protocol MTLBufferBinding <MTLBinding, SprueBufferDetails>
@end

@protocol MTLThreadgroupBinding <MTLBinding, SprueThreadgroupDetails>
@end

@protocol MTLTextureBinding <MTLBinding, SprueTextureDetails>
@end

@interface MTLFunctionConstant : SprueObject
@property(readonly) NSString *name;
@property(readonly) NSUInteger index;
@property(readonly) MTLDataType type;
@end

@interface MTLComputePipelineReflection : SprueObject
@property(readonly) NSArray<id<MTLBinding>> *bindings;
@property(readonly) NSArray<MTLArgument *> *arguments;
@end

typedef __autoreleasing MTLArgument *MTLAutoreleasedArgument;
typedef __autoreleasing MTLComputePipelineReflection *MTLAutoreleasedComputePipelineReflection;
