// dxc -T cs_6_10 -enable-16bit-types -E move -Fo matrices.move.dxil
// dxc -T cs_6_10 -enable-16bit-types -E elements -Fo matrices.elements.dxil
// dxc -T cs_6_10 -enable-16bit-types -E convert -Fo matrices.convert.dxil
// dxc -T cs_6_10 -enable-16bit-types -E accumulate -Fo matrices.accumulate.dxil
#define MATRIX(type, rows, columns, use) \
  __builtin_LinAlgMatrix [[__LinAlgMatrix_Attributes(type, rows, columns, use, 1)]]
#define I32 4
#define F16 8
#define F32 9
#define I8 19
#define A 0
#define B 1
#define SUM 2
ByteAddressBuffer source : register(t0);
RWByteAddressBuffer target : register(u0);
cbuffer Places : register(b0) { uint from, fromStride, to, toStride; };
groupshared uint packed[64];
groupshared float sums[128];
#define ONE_WAVE if (!WaveActiveAnyTrue(id == 0)) return

[numthreads(32, 1, 1)]
void move(uint id : SV_GroupIndex) {
  ONE_WAVE;
  MATRIX(F16, 8, 16, A) m;
  __builtin_LinAlg_MatrixLoadFromDescriptor(m, source, from, fromStride, 0, 128);
  __builtin_LinAlg_MatrixStoreToDescriptor(m, target, to, toStride, 1, 128);
}

[numthreads(32, 1, 1)]
void convert(uint id : SV_GroupIndex) {
  ONE_WAVE;
  MATRIX(F32, 8, 16, SUM) wide;
  MATRIX(F16, 8, 16, SUM) narrow;
  MATRIX(F16, 16, 8, B) turned;
  MATRIX(I8, 16, 8, A) bytes;
  MATRIX(I32, 8, 16, SUM) rounded;
  __builtin_LinAlg_MatrixLoadFromDescriptor(wide, source, 0, 64, 0, 128);
  __builtin_LinAlg_CopyConvertMatrix(narrow, wide, false);
  __builtin_LinAlg_CopyConvertMatrix(turned, narrow, true);
  __builtin_LinAlg_CopyConvertMatrix(rounded, wide, false);
  __builtin_LinAlg_CopyConvertMatrix(bytes, rounded, true);
  __builtin_LinAlg_MatrixStoreToDescriptor(rounded, target, 0, 64, 0, 128);
  __builtin_LinAlg_MatrixStoreToDescriptor(turned, target, 512, 16, 0, 128);
  __builtin_LinAlg_MatrixStoreToDescriptor(bytes, target, 768, 16, 1, 128);
}

// Every wave adds the same matrices.
[numthreads(32, 1, 1)]
void accumulate(uint id : SV_GroupIndex) {
  for (uint i = id; i < 128; i += 32) sums[i] = i;
  GroupMemoryBarrierWithGroupSync();
  MATRIX(F16, 8, 16, A) term;
  MATRIX(F32, 8, 16, SUM) sum;
  MATRIX(F16, 8, 16, SUM) narrow;
  __builtin_LinAlg_MatrixLoadFromDescriptor(term, source, 0, 32, 0, 128);
  __builtin_LinAlg_FillMatrix(sum, -2);
  __builtin_LinAlg_MatrixAccumulate(sum, sum, term);
  __builtin_LinAlg_CopyConvertMatrix(narrow, sum, false);
  __builtin_LinAlg_MatrixAccumulateToMemory(sum, sums, F32, 0, 8, 1);
  __builtin_LinAlg_MatrixAccumulateToDescriptor(narrow, target, 512, 32, 0, 128);
  GroupMemoryBarrierWithGroupSync();
  for (uint j = id; j < 128; j += 32) target.Store<float>(j * 4, sums[j]);
}

[numthreads(32, 1, 1)]
void elements(uint id : SV_GroupIndex) {
  ONE_WAVE;
  MATRIX(I8, 16, 8, B) m[2];
  __builtin_LinAlg_MatrixLoadFromDescriptor(m[0], source, 0, 16, 1, 128);
  __builtin_LinAlg_FillMatrix(m[1], 1);
  MATRIX(I8, 16, 8, B) chosen = m[from], copy;
  uint length = WaveActiveMax(__builtin_LinAlg_MatrixLength(chosen));
  for (uint i = 0; i <= length; ++i) {
    uint2 at = __builtin_LinAlg_MatrixGetCoordinate(chosen, i);
    int x;
    __builtin_LinAlg_MatrixGetElement(x, chosen, i);
    __builtin_LinAlg_MatrixSetElement(chosen, chosen, i, x + (int)(at.x * 8 - at.y));
    if (i == length) target.Store3(128, uint3(at, x));
  }
  __builtin_LinAlg_MatrixStoreToMemory(chosen, packed, 3, 9, 0);
  GroupMemoryBarrier();
  __builtin_LinAlg_MatrixLoadFromMemory(copy, packed, 3, 9, 0);
  __builtin_LinAlg_MatrixStoreToDescriptor(copy, target, 0, 16, 1, 128);
}
