cmake_minimum_required(VERSION 3.25)
project(PreciseOutputs LANGUAGES C CXX)

if(NOT TARGET DxilPasses::dxopt)
  find_package(DxilPasses REQUIRED)
endif()
dxil_add_pass_plugin(PreciseOutputs PreciseOutputs.cpp)
