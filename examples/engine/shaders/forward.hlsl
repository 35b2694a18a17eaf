// The entry points, for any material.
#include "lighting.hlsli"

cbuffer Camera : register(b0) {
  float4x4 viewProjection;
  float3 eye;
};

// The build fixes these to constants.
cbuffer Features : register(b2) {
  bool wet, fog;
};

struct Varyings {
  float4 position : SV_Position;
  float3 toEye : TO_EYE;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD;
};

[shader("vertex")]
Varyings meshVS(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
  Varyings result = {mul(viewProjection, float4(position, 1)), eye - position, normal, uv};
  return result;
}

[shader("pixel")]
float4 forwardPS(Varyings input) : SV_Target {
  Surface surface = evaluateMaterial(input.uv);
  if (wet) {
    surface.albedo *= 0.6;
    surface.roughness *= 0.3;
  }
  float3 color = shade(surface, normalize(input.normal), normalize(input.toEye));
  if (fog)
    color = applyFog(color, length(input.toEye));
  return float4(color, 1);
}
