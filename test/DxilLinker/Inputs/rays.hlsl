// dxc -T lib_6_7 -Fo rays.dxil
struct [raypayload] Hit { float3 color : write(caller, closesthit) : read(caller); };
float3 ambient(float3 direction);
GlobalRootSignature globals = { "SRV(t0)" };
TriangleHitGroup solid = { "", "opaque" };
RaytracingPipelineConfig pipeline = { 3 };
[shader("closesthit")] void opaque(inout Hit hit, BuiltInTriangleIntersectionAttributes at) {
  hit.color = ambient(WorldRayDirection());
}
