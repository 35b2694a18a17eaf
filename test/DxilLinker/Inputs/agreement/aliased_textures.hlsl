// dxc -T lib_6_6 -res-may-alias aliased_textures.hlsl -Fo aliased_textures.dxil
RWTexture1D<uint> first : register(u0), second : register(u1);
[shader("compute")] [numthreads(1, 1, 1)] void main() {
  second[0] = 77;
  second[1] = first[0];
}
