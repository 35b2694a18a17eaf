#pragma once

float hashNoise(float2 p) {
  return frac(sin(dot(p, float2(17.3, 61.7))) * 9173.1);
}
