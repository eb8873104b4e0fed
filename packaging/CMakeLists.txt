# What `cmake --install` installs, and the Debian package of it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cairn)
install(TARGETS cairn EXPORT cairn-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT cairn-targets NAMESPACE cairn:: DESTINATION ${package_folder})
install(DIRECTORY ../include/cairn TYPE INCLUDE PATTERN gpu.hpp EXCLUDE)

# pkg-config cannot ask which compiler it serves, so its files assume the one that built the library.
file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS CAIRN_FIRST_GCC_WITHOUT_FAULT)
  set(pc_compiler_flags -fno-ipa-modref)
endif()
function(cairn_install_pc name)
  configure_file(${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
cairn_install_pc(cairn)

if(TARGET cairn_gpu)
  cairn_install_pc(cairn-gpu)
  set_target_properties(cairn_gpu PROPERTIES EXPORT_NAME gpu)
  install(TARGETS cairn_gpu EXPORT cairn-gpu-targets)
  install(EXPORT cairn-gpu-targets NAMESPACE cairn:: DESTINATION ${package_folder})
  install(FILES ../include/cairn/gpu.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cairn)
endif()
write_basic_package_version_file(cairn-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cairn-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/cairn-config-version.cmake DESTINATION ${package_folder})

install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC)

add_custom_target(cairn_installed)  # All that is installed, without the tests.
add_dependencies(cairn_installed cairn)

if(TARGET cairn_cli)
  add_custom_command(OUTPUT cairn.1.gz
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual $<TARGET_FILE:cairn_cli> > cairn.1
    COMMAND gzip -9 --no-name --force cairn.1
    DEPENDS manual cairn_cli VERBATIM)
  add_custom_target(cairn_manual ALL DEPENDS cairn.1.gz)
  add_dependencies(cairn_installed cairn_manual)
  install(TARGETS cairn_cli)
  install(PROGRAMS ../python/cairn/cluster.py TYPE BIN RENAME cairn-dask)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cairn.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME cairn)
endif()

if(TARGET cairn_editor)
  add_dependencies(cairn_installed cairn_editor)
  install(TARGETS cairn_editor)
  install(FILES cairn.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES cairn.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
  install(FILES cairn.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Cairn project" CACHE STRING "The Debian package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "voxel world engine: editor, command and C++ library")
  set(CPACK_PACKAGE_DESCRIPTION
    "Cairn opens Minecraft, MagicaVoxel, Ace of Spades, Voxlap and Quake 2 worlds,\n"
    "ray-casts them on the CPU or the GPU, edits worlds larger than memory, and\n"
    "exports them as meshes or as a web page.")
  list(JOIN CPACK_PACKAGE_DESCRIPTION "" CPACK_PACKAGE_DESCRIPTION)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  # The programs' libraries are found from the programs. These are what cairn-config.cmake looks for.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS zlib1g-dev libdeflate-dev libdraco-dev libexpected-dev libfmt-dev libglm-dev libhwy-dev
    libimath-dev liblz4-dev libmeshoptimizer-dev libopenexr-dev libspng-dev libsqlite3-dev libstb-dev libtbb-dev
    libxxhash-dev libzip-dev libzstd-dev nlohmann-json3-dev pkg-config)
  if(TARGET cairn_editor)
    list(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS fonts-roboto-unhinted)
  endif()
  list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, ffmpeg, python3-distributed")
  include(CPack)
endif()
