target_link_libraries(cairn PRIVATE ${CMAKE_DL_LIBS})

target_sources(cairn PRIVATE
  child_process.cpp
  descriptor.cpp
  interrupt.cpp
  lock_file.cpp
  mapping.cpp
  process.cpp
  rename.cpp)
