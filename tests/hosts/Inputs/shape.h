#import <Foundation/Foundation.h>

@protocol Named <NSObject>
@property(copy) NSString *name;
@end

@interface Shape : NSObject <Named>
@property(copy) NSString *name;
@property(copy) dispatch_block_t farewell;
- (BOOL)isIntact;
@end
