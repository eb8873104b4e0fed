# The state and the tools, with no window. Each folder includes only those above it.
add_library(cairn_editor_core STATIC
  kit/disk.cpp
  kit/json_text.cpp
  kit/worker.cpp
  work/aim.cpp
  work/dab.cpp
  work/export.cpp
  work/fingerprint.cpp
  work/gesture.cpp
  work/ghost.cpp
  work/input.cpp
  work/new_world.cpp
  work/objects.cpp
  work/picture.cpp
  work/places.cpp
  work/reading.cpp
  work/replacement.cpp
  work/saved_world.cpp
  work/scene_file.cpp
  work/selection.cpp
  work/stroke.cpp
  work/wand.cpp
  work/workbench.cpp
  core/actions.cpp
  core/block_icons.cpp
  core/controls.cpp
  core/editor.cpp
  core/exporting.cpp
  core/files.cpp
  core/finder.cpp
  core/grid.cpp
  core/keys.cpp
  core/lighting.cpp
  core/memory.cpp
  core/mouse.cpp
  core/navigator.cpp
  core/opening.cpp
  core/pacer.cpp
  core/palette.cpp
  core/refiner.cpp
  core/render_command.cpp
  core/side_files.cpp
  core/viewport.cpp
  core/views.cpp
  core/walker.cpp)
cairn_target_options(cairn_editor_core)
target_include_directories(cairn_editor_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(cairn_editor_core PUBLIC cairn_options Threads::Threads)

add_library(cairn_editor_window STATIC
  panels/bar.cpp
  panels/browser.cpp
  panels/dialogs.cpp
  panels/export_form.cpp
  panels/fields.cpp
  panels/figures.cpp
  panels/help.cpp
  panels/hints.cpp
  panels/inks.cpp
  panels/inspector.cpp
  panels/light_panel.cpp
  panels/menu.cpp
  panels/messages.cpp
  panels/model_panel.cpp
  panels/outlines.cpp
  panels/palette_panel.cpp
  panels/panels.cpp
  panels/places_panel.cpp
  panels/theme.cpp
  panels/tiles.cpp
  window/cpu_presenter.cpp
  window/events.cpp
  window/swapchain.cpp
  window/triangles.cpp
  window/vulkan_presenter.cpp
  window/window.cpp)
cairn_target_options(cairn_editor_window)
target_link_libraries(cairn_editor_window PUBLIC cairn_editor_core cairn_gpu PkgConfig::imgui SDL2::SDL2 Vulkan::Vulkan
  PRIVATE cairn_desktop)

# The typeface is embedded in the program.
find_file(CAIRN_FONT Roboto-Regular.ttf PATHS /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(READ ${CAIRN_FONT} font HEX)
string(REGEX REPLACE ".." "0x\\0," font "${font}")
file(GENERATE OUTPUT font/font.inc CONTENT "${font}\n")
target_include_directories(cairn_editor_window SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/font)

add_executable(cairn_editor WIN32 main.cpp)
cairn_target_options(cairn_editor)
target_link_libraries(cairn_editor PRIVATE cairn_editor_window cairn_program)
set_target_properties(cairn_editor PROPERTIES OUTPUT_NAME cairn-editor RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The work is in the library, but for the window's own loops over pixels.
foreach(target cairn_editor_core cairn_editor_window cairn_editor)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
endforeach()
set_source_files_properties(window/cpu_presenter.cpp window/triangles.cpp PROPERTIES COMPILE_OPTIONS -O3)
