# A user's project, which takes Cairn from CAIRN_URL if that is given, and otherwise from an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(CAIRN_URL)
  include(FetchContent)
  FetchContent_Declare(cairn GIT_REPOSITORY ${CAIRN_URL} GIT_TAG main)
  FetchContent_MakeAvailable(cairn)
elseif(NOT TARGET cairn::gpu)
  find_package(cairn 0.1 REQUIRED COMPONENTS gpu)
endif()

# The GPU, from within a plug-in.
if(TARGET cairn::gpu)
  add_library(plug_in MODULE plug_in.cpp)
  target_link_libraries(plug_in PRIVATE cairn::gpu)
  # Engines build their plug-ins so, since a unique symbol would keep one from ever being unloaded.
  set_target_properties(plug_in PROPERTIES CXX_VISIBILITY_PRESET hidden)
  add_executable(host host.cpp)
  target_link_libraries(host PRIVATE ${CMAKE_DL_LIBS})
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_executable(draw draw.cpp)  # One of the examples, which the test puts here.
  target_link_libraries(draw PRIVATE cairn::cairn)
endif()
