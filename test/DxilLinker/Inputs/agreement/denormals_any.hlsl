// dxc -T lib_6_x -denorm any denormals_any.hlsl -Fo denormals_any.dxil
float square(float x);
[shader("pixel")] float main(float x : X) : SV_Target { return square(x); }
