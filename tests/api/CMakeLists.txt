# These use only the public API, through the shared library.
add_library(api_fixture STATIC fixture.c)
target_link_libraries(api_fixture PUBLIC sprue Threads::Threads PkgConfig::CMOCKA)
sprue_add_tests(api_fixture)
