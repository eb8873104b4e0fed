# The zip for Windows. It needs nothing installed.

install(TARGETS cairn_cli cairn_editor DESTINATION . COMPONENT windows)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/build/viewer ${PROJECT_SOURCE_DIR}/docs DESTINATION . COMPONENT windows)
install(FILES ../../README.md ../../CHANGELOG.md DESTINATION . COMPONENT windows)
install(FILES ../../LICENSE DESTINATION . RENAME LICENSE.txt COMPONENT windows)

# Debian's copyright files have the notices of all that is linked in, and refer to the texts of the common licences.
foreach(source draco fmtlib highway imath imgui libdeflate libsdl2 libspng libzip libzstd lz4 meshoptimizer onetbb openexr
    sqlite3 zlib)
  install(FILES ${CAIRN_SOURCES}/${source}/debian/copyright DESTINATION licences RENAME ${source}.txt COMPONENT windows)
endforeach()
foreach(package fonts-roboto-unhinted gcc-mingw-w64-base libcli11-dev libexpected-dev libfast-float-dev libglm-dev
    libstb-dev libvulkan-dev libvulkan-volk-dev libxxhash-dev mingw-w64-common nlohmann-json3-dev)
  string(REGEX REPLACE "-(dev|base|common|unhinted)$" "" name ${package})
  install(FILES /usr/share/doc/${package}/copyright DESTINATION licences RENAME ${name}.txt COMPONENT windows)
endforeach()
install(FILES ${CAIRN_SOURCES}/llvm-toolchain-19/libcxx/LICENSE.TXT DESTINATION licences RENAME libc++.txt COMPONENT windows)
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION licences RENAME Apache-2.0.txt COMPONENT windows)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME cairn-${PROJECT_VERSION}-windows-x64)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} cairn windows /)
include(CPack)
