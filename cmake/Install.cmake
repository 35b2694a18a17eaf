# What is installed and packaged. The same names, DxilPasses::*, serve a project
# that adds this one with FetchContent.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(programs dxopt dxopt-llvm dxlink dxlink-dynamic dxval dxrun dxdiff)
set(shared_libraries DxilPassesC dxcpasses dxcpasses-llvm)
set(static_libraries DxilLLVM DxilSupport DxilContainer DxilIR DxilAnalysis DxilIO DxilValidate
  DxilPasses)
if(TARGET DxilPassesPlugin)
  list(APPEND shared_libraries DxilPassesPlugin)
endif()
if(DXC_HAVE_SPIRV)
  list(APPEND programs dxspv)
  # SPIRV-Tools may be outside the system's folders.
  set_target_properties(dxspv PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

foreach(program ${programs})
  add_executable(DxilPasses::${program} ALIAS ${program})
endforeach()
foreach(library ${shared_libraries} ${static_libraries})
  add_library(DxilPasses::${library} ALIAS ${library})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/DxilPasses)
install(TARGETS ${programs} ${shared_libraries} EXPORT DxilPassesTargets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${static_libraries} EXPORT DxilPassesLibraries
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT DxilPassesTargets NAMESPACE DxilPasses:: DESTINATION ${package_folder})
install(EXPORT DxilPassesLibraries NAMESPACE DxilPasses:: DESTINATION ${package_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/DxilPassesConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/DxilPassesConfig.cmake cmake/DxilPassesFunctions.cmake
  cmake/DxilPassesDepfile.cmake
  ${PROJECT_BINARY_DIR}/DxilPassesConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY include/dxc TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_PACKAGE_NAME dxilpasses)
  set(CPACK_PACKAGE_CONTACT "The DxilPasses authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6, libllvm22")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS llvm-22-dev)
  include(CPack)
endif()
