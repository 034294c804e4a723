/* The layers follow the Metal of macOS 15. Availability notes have no meaning here. */
#ifndef SPRUE_AVAILABILITY_H
#define SPRUE_AVAILABILITY_H

#define __MAC_OS_X_VERSION_MAX_ALLOWED 150000

#define API_AVAILABLE(...)
#define API_DEPRECATED(...)
#define API_DEPRECATED_WITH_REPLACEMENT(...)
#define API_UNAVAILABLE(...)

#endif
