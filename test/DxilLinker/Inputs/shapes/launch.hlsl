// dxc -T lib_6_x launch.hlsl -Fo launch.dxil
export void launch(uint count) {
  struct { uint count; float3 centre; } ticket = { count, 1, 2, 3 };
  DispatchMesh(count, 1, 1, ticket);
}
