// dxc -T lib_6_x -Fo rooted.dxil
float3 ambient(float3 direction);
[RootSignature("CBV(b0), DescriptorTable(SRV(t0)), StaticSampler(s0)")]
[shader("pixel")] float3 covered(float3 n : NORMAL) : SV_Target { return ambient(n); }
[RootSignature("CBV(b0)")]
[shader("pixel")] float3 uncovered(float3 n : NORMAL) : SV_Target { return ambient(n); }
