# What both layers need of macOS besides Metal.

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(sprue-darwin SHARED ${sources})
target_compile_options(sprue-darwin PRIVATE -fblocks)
target_include_directories(sprue-darwin PRIVATE ${PROJECT_SOURCE_DIR}/src
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:include/sprue-darwin>)
target_link_libraries(sprue-darwin PUBLIC BlocksRuntime)
set_target_properties(sprue-darwin PROPERTIES
    EXPORT_NAME darwin VERSION ${PROJECT_VERSION} SOVERSION 0)

install(TARGETS sprue-darwin EXPORT sprue LIBRARY DESTINATION lib)
install(DIRECTORY include/ DESTINATION include/sprue-darwin)
