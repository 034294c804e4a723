# Builds stdlib/ into the library: each file as text, and the prelude precompiled as well.

set(root ${PROJECT_SOURCE_DIR}/stdlib)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${root}/*)
set(arrays "")
set(entries "")
foreach(header ${headers})
    file(RELATIVE_PATH name ${root} ${header})
    string(MAKE_C_IDENTIFIER text_${name} array)
    string(APPEND arrays "static const unsigned char ${array}[] = {\n#embed \"${header}\"\n, 0};\n")
    string(APPEND entries "    FILE_ENTRY(\"${name}\", ${array}),\n")
endforeach()
configure_file(files.c.in files.c @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/files.c PROPERTIES
    COMPILE_OPTIONS -Wno-c23-extensions OBJECT_DEPENDS "${headers}")
add_library(stdlib_files OBJECT ${CMAKE_CURRENT_BINARY_DIR}/files.c)

# An archive, so that the tool takes only the objects that it needs.
add_library(front_end STATIC)
target_link_libraries(front_end PUBLIC sprue_msl sprue_core)
add_executable(precompile_stdlib precompile.cpp)
target_link_libraries(precompile_stdlib PRIVATE stdlib_files front_end)
set_target_properties(precompile_stdlib PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(precompiled ${CMAKE_CURRENT_BINARY_DIR}/prelude.pch)
add_custom_command(OUTPUT ${precompiled} COMMAND precompile_stdlib ${precompiled}
                   DEPENDS precompile_stdlib COMMENT "Precompiling the standard library")
add_library(stdlib_precompiled OBJECT precompiled.c)
set_source_files_properties(precompiled.c PROPERTIES
    COMPILE_DEFINITIONS PRECOMPILED_PATH="${precompiled}" OBJECT_DEPENDS ${precompiled})
# A compiler cache cannot see the file that the assembler reads.
set_target_properties(stdlib_precompiled PROPERTIES C_COMPILER_LAUNCHER "")

foreach(target stdlib_files stdlib_precompiled precompile_stdlib)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src
                                                 ${PROJECT_SOURCE_DIR}/include)
endforeach()
foreach(library sprue sprue_internals)
    target_link_libraries(${library} PRIVATE stdlib_files stdlib_precompiled)
endforeach()
set_target_properties(stdlib_files PROPERTIES C_COMPILER_LAUNCHER "")
