cmake_minimum_required(VERSION 3.25)
project(User LANGUAGES C CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(DxilPasses GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(DxilPasses)
else()
  find_package(DxilPasses REQUIRED)
endif()

dxil_link(TARGET shader OUTPUT "linked shader.dxil" PROFILE vs_6_0 ENTRY propVS
  LIBRARIES ${INPUTS}/link/raster/math.dxil ${INPUTS}/link/raster/stages.dxil FLAGS @flags)
file(CONFIGURE OUTPUT flags CONTENT "-Qstrip_reflect")

add_executable(version version.c)
target_link_libraries(version DxilPasses::DxilPassesC)
