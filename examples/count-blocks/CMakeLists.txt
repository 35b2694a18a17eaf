cmake_minimum_required(VERSION 3.25)
project(CountBlocks LANGUAGES C CXX)

if(NOT TARGET DxilPasses::dxopt)
  find_package(DxilPasses REQUIRED)
endif()
dxil_add_pass_plugin(CountBlocks CountBlocks.cpp)
