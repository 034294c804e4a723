/* Only the clock that programs compare with a command buffer's times. */
#import <Foundation/Foundation.h>

NS_INLINE CFTimeInterval CACurrentMediaTime(void)
{
    return (CFTimeInterval)mach_absolute_time() / NSEC_PER_SEC;
}
