// dxc -T lib_6_x -I ../../../../examples/engine/shaders/include
#include "../../../../examples/engine/shaders/lighting.hlsl"
