# find_package(sprue) gives sprue::sprue, sprue::metal-cpp and, if it was built, sprue::objc.
include(${CMAKE_CURRENT_LIST_DIR}/sprue-targets.cmake)
