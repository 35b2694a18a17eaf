# A small engine's shaders: from HLSL to libraries, and from those to every
# variant of each material. See docs/cmake.md.
cmake_minimum_required(VERSION 3.25)
project(Engine LANGUAGES C)

find_package(DxilPasses REQUIRED)

# Each file is compiled once, however many shaders use it.
foreach(name lighting forward materials/stone materials/metal)
  dxil_compile(TARGET libraries OUTPUT libraries/${name}.dxil SOURCE shaders/${name}.hlsl
    INCLUDE_DIRECTORIES shaders/include)
endforeach()

# What all materials share, as one library.
dxil_link(TARGET libraries OUTPUT libraries/renderer.dxil PROFILE lib_6_x
  LIBRARIES libraries/forward.dxil libraries/lighting.dxil)

# The vertex shader goes into the program, as an array.
dxil_link(TARGET shaders OUTPUT shaders/mesh.dxil PROFILE vs_6_6 ENTRY meshVS
  LIBRARIES libraries/renderer.dxil FLAGS -Fh include/mesh.h -Fre shaders/mesh.refl)

# Eight pixel shaders. The manifest says which file has which.
dxil_permute(TARGET shaders MANIFEST shaders/forward.json OUTPUT shaders/{hash}.dxil
  PROFILE ps_6_6 ENTRY forwardPS LIBRARIES libraries/renderer.dxil
  VARY_LIBRARY "material=libraries/materials/stone.dxil;libraries/materials/metal.dxil"
  VARY "wet=0;1" "fog=0;1")

add_executable(engine engine.c)
add_dependencies(engine shaders)
target_include_directories(engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(engine PRIVATE DxilPasses::DxilPassesC)
