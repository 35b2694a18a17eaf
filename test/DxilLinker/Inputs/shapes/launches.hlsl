// dxc -T lib_6_x launches.hlsl -Fo launches.dxil
void launch(uint count);
[shader("amplification")] [numthreads(1, 1, 1)] void main(uint group : SV_GroupID) { launch(group); }
