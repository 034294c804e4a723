sprue_add_folder(cpu sprue_core llvm)

file(GLOB widener CONFIGURE_DEPENDS widen/*.c)
target_sources(sprue_cpu PRIVATE ${widener})
