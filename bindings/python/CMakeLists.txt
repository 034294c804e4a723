# What a wheel holds besides the package's modules. See pyproject.toml.
install(TARGETS sprue_command RUNTIME DESTINATION sprue/bin COMPONENT wheel)
install(FILES sprue_command.py DESTINATION . COMPONENT wheel)
# A wheel cannot hold links, so the library goes in once, under the name that programs ask for.
install(FILES $<TARGET_FILE:sprue> DESTINATION sprue/lib RENAME $<TARGET_SONAME_FILE_NAME:sprue>
        COMPONENT wheel)
