# Every program links cairn_program, and the editor links cairn_desktop too.
add_library(cairn_program INTERFACE)
add_library(cairn_desktop STATIC EXCLUDE_FROM_ALL)
cairn_target_options(cairn_desktop)
target_include_directories(cairn_desktop PRIVATE ..)

set(sources child_process.cpp descriptor.cpp interrupt.cpp lock_file.cpp mapping.cpp names.cpp process.cpp shell.cpp
  sqlite_files.cpp)
if(WIN32)
  list(TRANSFORM sources PREPEND windows/)
  target_sources(cairn PRIVATE ${sources} windows/job.cpp windows/win32.cpp)
  target_link_libraries(cairn PRIVATE shlwapi winmm)
  configure_file(windows/program.rc.in program.rc @ONLY)
  target_sources(cairn_program INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/program.rc)
  # Nesting limits assume the 8 MiB of stack that Linux gives.
  target_link_options(cairn_program INTERFACE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
  target_sources(cairn_desktop PRIVATE windows/desktop.cpp)
else()
  list(TRANSFORM sources PREPEND posix/)
  target_sources(cairn PRIVATE ${sources} linux/files.cpp linux/rename.cpp linux/self.cpp)
  target_link_libraries(cairn PRIVATE ${CMAKE_DL_LIBS})
  target_sources(cairn_desktop PRIVATE linux/desktop.cpp)
  target_link_libraries(cairn_desktop PRIVATE $<TARGET_NAME_IF_EXISTS:X11::X11>)
endif()
