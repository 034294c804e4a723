#import "bridge.h"

#include <typeindex>
#include <unordered_map>

NSString *const MTLLibraryErrorDomain = @"MTLLibraryErrorDomain";
NSString *const MTLCommandBufferErrorDomain = @"MTLCommandBufferErrorDomain";
NSString *const MTLCaptureErrorDomain = @"MTLCaptureErrorDomain";

namespace
{

// Nil for a Foundation value.
Class peerClass(const NS::Object &object)
{
#define PROTOCOL_ENTRY(name, superclass) {typeid(MTL::name), objc_getClass("Sprue" #name)},
#define CLASS_ENTRY(name) {typeid(MTL::name), objc_getClass("MTL" #name)},
    // Never destroyed: handlers may still run while the program exits.
    static const auto &classes = *new std::unordered_map<std::type_index, Class>{
        PROTOCOLS(PROTOCOL_ENTRY) DESCRIPTORS(CLASS_ENTRY) OTHER_CLASSES(CLASS_ENTRY)};
    auto found = classes.find(typeid(object));
    return found == classes.end() ? Nil : found->second;
}

id makePeer(NS::Object *object, Class kind)
{
    auto *made = static_cast<SprueObject *>(NSAllocateObject(kind, 0, nullptr));
    made->_twin = object;
    void *other = nullptr;
    if (object->peer().compare_exchange_strong(other, made))
        return made;
    [made dealloc];
    return static_cast<id>(other);
}

// Gives an object to the innermost Objective-C pool.
void autorelease(NS::Object *object)
{
    id peer = static_cast<id>(object->peer().load());
    [peer ?: makePeer(object, peerClass(*object) ?: [SprueObject class]) autorelease];
}

__attribute__((constructor)) void plugIntoCpp()
{
    NS::Private::bridge = {autorelease, [](void *peer) { [static_cast<id>(peer) dealloc]; }};
}

NSString *copyString(const char *text)
{
    // A compiler's message may quote source that is not UTF-8.
    return [NSString stringWithUTF8String:text]
               ?: [NSString stringWithCString:text encoding:NSISOLatin1StringEncoding];
}

// GNUstep spells the keys differently from Apple.
NSError *copyError(const NS::Error *error)
{
    NSMutableDictionary *details = [NSMutableDictionary dictionary];
    [details setValue:objc(error->localizedDescription()) forKey:NSLocalizedDescriptionKey];
    [details setValue:objc(error->localizedRecoverySuggestion())
               forKey:NSLocalizedRecoverySuggestionErrorKey];
    return [NSError errorWithDomain:objc(error->domain()) code:error->code() userInfo:details];
}

id copyToObjc(const NS::Object *object)
{
    if (auto *text = dynamic_cast<const NS::String *>(object))
        return copyString(text->utf8String());
    if (auto *number = dynamic_cast<const NS::Number *>(object))
        return number->doubleValue() == double(number->longLongValue()) ? @(number->longLongValue())
                                                                        : @(number->doubleValue());
    if (auto *url = dynamic_cast<const NS::URL *>(object))
        return [NSURL fileURLWithPath:copyString(url->fileSystemRepresentation())];
    if (auto *error = dynamic_cast<const NS::Error *>(object))
        return copyError(error);
    if (auto *array = dynamic_cast<const NS::Array *>(object)) {
        NSMutableArray *copy = [NSMutableArray array];
        for (NS::UInteger i = 0; i < array->count(); i++)
            [copy addObject:objc(array->object(i))];
        return copy;
    }
    auto *dictionary = static_cast<const NS::Dictionary *>(object);
    NSMutableDictionary *copy = [NSMutableDictionary dictionary];
    auto *keys = dictionary->keyEnumerator();
    while (const NS::Object *key = keys->nextObject())
        copy[objc(key)] = objc(dictionary->object(key));
    return copy;
}

NS::Object *newCppObject(id value)
{
    if ([value isKindOfClass:[SprueObject class]])
        return twinOf(value)->retain();
    if ([value isKindOfClass:[NSURL class]])
        return NS::URL::alloc()->initFileURLWithPath(cpp([value path]));
    if ([value isKindOfClass:[NSNumber class]]) {
        bool isReal = std::strchr("fd", *[value objCType]);
        return isReal ? NS::Number::alloc()->init([value doubleValue])
                      : NS::Number::alloc()->init([value longLongValue]);
    }
    if ([value isKindOfClass:[NSArray class]]) {
        NS::Array *copy = NS::Array::alloc();
        for (id item in value)
            copy->adopt(newCppObject(item));
        return copy;
    }
    if ([value isKindOfClass:[NSDictionary class]]) {
        NS::Dictionary *copy = NS::Dictionary::alloc();
        for (id key in value)
            copy->put(cpp(key), cpp([value objectForKey:key]));
        return copy;
    }
    return NS::String::from([value description].UTF8String);
}

} // namespace

id objc(const NS::Object *object)
{
    if (!object)
        return nil;
    auto *twin = const_cast<NS::Object *>(object);
    id peer = static_cast<id>(twin->peer().load());
    // A value's peer is only its ticket for a pool.
    if (peer && object_getClass(peer) != [SprueObject class])
        return peer;
    Class kind = peerClass(*twin);
    return kind ? makePeer(twin, kind) : copyToObjc(twin);
}

NS::SharedPtr<NS::Object> copyToCpp(id value)
{
    return NS::TransferPtr(value ? newCppObject(value) : nullptr);
}

@implementation SprueObject

- (instancetype)pairWith:(NS::Object *)twin
{
    _twin = twin;
    twin->peer() = self;
    return self;
}

- (id)retain
{
    _twin->retain();
    return self;
}

- (oneway void)release
{
    _twin->release();
}

- (NSUInteger)retainCount
{
    return _twin->retainCount();
}

@end

@implementation SprueDescriptor

+ (id)allocWithZone:(NSZone *)zone
{
    SprueDescriptor *made = [super allocWithZone:zone];
#define PAIR(name)                                                                                 \
    if ([made isKindOfClass:[MTL##name class]])                                                    \
        return [made pairWith:MTL::name::alloc()];
    DESCRIPTORS(PAIR)
    [made dealloc];
    return nil;
}

- (id)copyWithZone:(NSZone *)zone
{
#define COPY(name)                                                                                 \
    if (auto *original = dynamic_cast<MTL::name *>(_twin))                                         \
        return objc(original->copy());
    DESCRIPTORS(COPY)
    return nil;
}

@end

@implementation SprueWrapper
GETTER(id<MTLDevice>, device)
PROPERTY(NSString *, label, Label)
@end
