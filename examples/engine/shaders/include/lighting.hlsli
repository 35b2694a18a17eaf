#pragma once
#include "surface.hlsli"

float3 shade(Surface surface, float3 normal, float3 toEye);
float3 applyFog(float3 color, float distance);
