// dxc -T lib_6_x -Fo unset.dxil
Texture1D<float> ramp;
[shader("pixel")] float main(uint x : X) : SV_Target {
  Texture1D<float> chosen;
  if (x > 1)
    chosen = ramp;
  return chosen[x];
}
