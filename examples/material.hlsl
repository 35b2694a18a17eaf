// dxc -T lib_6_x -I ../test/Inputs/link/material
// The functions that uber.hlsl calls.
#include "library.hlsl"
