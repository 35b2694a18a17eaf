// dxc -T lib_6_x -denorm ftz flushing.hlsl -Fo flushing.dxil
export float square(float x) { return x * x; }
