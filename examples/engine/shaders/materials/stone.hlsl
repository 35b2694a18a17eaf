#include "noise.hlsli"
#include "surface.hlsli"

export Surface evaluateMaterial(float2 uv) {
  Surface surface = {(0.4 + 0.2 * hashNoise(floor(uv * 64))).xxx, 0.9};
  return surface;
}
