// dxc -T lib_6_6 renamed_light.hlsl -Fo renamed_light.dxil
struct Light { float power; float range; };
float power(Light light);
[shader("pixel")] float main() : SV_Target { Light light = { 2, 3 }; return power(light); }
