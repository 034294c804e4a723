#import "shape.h"

/* Variables that a subclass in another file cannot see. */
@implementation Shape {
    char _marks[3];
}

- (instancetype)init
{
    self = [super init];
    memcpy(_marks, "abc", sizeof _marks);
    return self;
}

- (BOOL)isIntact
{
    return memcmp(_marks, "abc", sizeof _marks) == 0;
}

- (void)dealloc
{
    if (_farewell)
        _farewell();
#if !__has_feature(objc_arc)
    [_farewell release];
    [_name release];
    [super dealloc];
#endif
}
@end
