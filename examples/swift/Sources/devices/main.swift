import Sprue

var device: OpaquePointer?
var error: OpaquePointer?
guard sprue_device_default(&device, &error) == SPRUE_OK else {
    fatalError(String(cString: sprue_error_message(error)))
}
print(String(cString: sprue_device_get_info(device).pointee.name))
sprue_release(UnsafeMutableRawPointer(device))
