# libsprue is put together from one object library for each folder of src/.

# The same objects with their internal names visible, for unit tests.
add_library(sprue_internals STATIC)
target_include_directories(sprue_internals PUBLIC src include)

add_library(sprue SHARED)
target_include_directories(sprue PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:include>)
target_link_options(sprue PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
# The library's threads and signal handlers outlive its objects, so dlclose() must leave it mapped.
target_link_options(sprue PRIVATE -Wl,-z,nodelete)
set_target_properties(sprue PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX)

install(TARGETS sprue EXPORT sprue LIBRARY DESTINATION lib)
install(DIRECTORY include/sprue DESTINATION include)

# Compiles the current folder into the library as the target sprue_NAME. The remaining arguments
# are what it links to.
function(sprue_add_folder name)
    file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
    add_library(sprue_${name} OBJECT ${sources})
    target_include_directories(sprue_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src
                                                     ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(sprue_${name} PUBLIC ${ARGN})
    target_link_libraries(sprue PRIVATE sprue_${name})
    target_link_libraries(sprue_internals PUBLIC sprue_${name})
endfunction()
