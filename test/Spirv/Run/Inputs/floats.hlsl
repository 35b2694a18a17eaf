// dxc -T cs_6_9 -enable-16bit-types
StructuredBuffer<float2> pairs : register(t0);
RWStructuredBuffer<double> exact : register(u0);
RWStructuredBuffer<float> close : register(u1);
RWByteAddressBuffer vectors : register(u2);
static uint next;
void put(double value) { exact[next++] = value; }
[numthreads(32, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  float a = pairs[id].x, b = pairs[id].y;
  next = id * 18;
  precise float product = a * b, residue = a * b - product, fused = mad(a, b, -product);
  put(residue); put(fused);
  precise half narrow = (half)a * (half)b;
  put(narrow);
  precise double wide = (double)a / b + 1;
  put(wide);
  put(floor(a)); put(ceil(a)); put(round(a)); put(trunc(a)); put(saturate(a)); put(min(a, b));
  put((int)(a * 1e9)); put((uint)a); put((int64_t)(a * 0x1p40));
  put(f16tof32(f32tof16(a)));
  float special = asfloat(asuint(b) | (id & 1) * 0x7f800000);
  put(isnan(special) + 2 * isinf(special) + 4 * isfinite(special));
  put(max(special, 2.0)); put(frac(a));
  uint low, high;
  asuint(wide, low, high);
  put(asdouble(low, high ^ 0x80000000));

  float x = frac(a);
  float values[] = {sin(a), cos(a), tan(x), asin(x), acos(x), atan(a), sinh(x), cosh(x), tanh(a),
                    exp2(a), log2(x + 1), sqrt(x), rsqrt(x + 1), dot(float3(a, b, 1), float3(b, x, a)),
                    dot2add(half2(2, a), half2(b, 4), x)};
  for (uint i = 0; i < 15; ++i) close[id * 15 + i] = values[i];

  vector<int, 11> v = vectors.Load<vector<int, 11> >(id * 44);
  v[id % 11] = v[(id + 5) % 11] + any(v > 90);
  vectors.Store(id * 44, select(v < 0, -v, v * 3));
}
