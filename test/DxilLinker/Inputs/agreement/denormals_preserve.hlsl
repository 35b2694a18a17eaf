// dxc -T lib_6_x -denorm preserve denormals_preserve.hlsl -Fo denormals_preserve.dxil
float square(float x);
[shader("pixel")] float main(float x : X) : SV_Target { return square(x); }
