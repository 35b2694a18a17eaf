// What a material says about a point.
#pragma once

struct Surface {
  float3 albedo;
  float roughness;
};

// Each material defines this.
Surface evaluateMaterial(float2 uv);
