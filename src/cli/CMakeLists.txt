# The command uses the library's public API, and its own copies of a few plain utilities.
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sprue_command ${sources} ../core/arena.c ../core/file.c ../core/reflection_json.c)
target_include_directories(sprue_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(sprue_command PRIVATE SPRUE_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(sprue_command PRIVATE sprue PkgConfig::JANSSON PkgConfig::PNG Threads::Threads m)
set_target_properties(sprue_command PROPERTIES OUTPUT_NAME sprue)
install(TARGETS sprue_command RUNTIME DESTINATION bin)
