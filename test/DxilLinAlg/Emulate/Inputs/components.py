"""LinAlg's component types and conversions, in exact arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Component:
    number: int
    bits: int
    scalar: str  # Empty if vectors hold it packed.
    signed: bool = True
    mantissa: int = 0  # Zero for an integer.

    @property
    def size(self):
        return self.bits // 8

    @property
    def bias(self):
        return 2 ** (self.bits - self.mantissa - 2) - 1

    @property
    def limits(self):
        if not self.mantissa:
            least = -(2 ** (self.bits - 1)) if self.signed else 0
            return least, least + 2**self.bits - 1
        most = 448 if self is E4M3 else (2 - Fraction(1, 2**self.mantissa)) * 2**self.bias
        return -most, most

    def step(self, value):
        """The distance between the floats around a value."""
        exponent = value.numerator.bit_length() - value.denominator.bit_length()
        exponent -= abs(value) < Fraction(2) ** exponent
        return Fraction(2) ** (max(exponent, 1 - self.bias) - self.mantissa)

    def convert(self, value):
        """Python's round() takes ties to even."""
        least, most = self.limits
        if not self.mantissa:
            return round(min(max(value, least), most))
        if abs(value) != math.inf and value:
            step = self.step(Fraction(value))
            value = round(value / step) * step or (-0.0 if value < 0 else 0)
        if abs(value) > most:
            return (most if self is E4M3 else math.inf) * (-1 if value < 0 else 1)
        return value

    def add(self, left, right):
        if self.mantissa:
            return self.convert(left + right)
        return (left + right - self.limits[0]) % 2**self.bits + self.limits[0]

    def encode(self, value):
        if not self.mantissa:
            return value.to_bytes(self.size, "little", signed=self.signed)
        negative = value < 0 or (value == 0 and math.copysign(1, value) < 0)
        if abs(value) == math.inf:
            bits = (2 * self.bias + 1) << self.mantissa
        elif value == 0:
            bits = 0
        else:
            step = self.step(Fraction(value))
            exponent = step.numerator.bit_length() - step.denominator.bit_length() + self.mantissa
            bits = ((exponent + self.bias - 1) << self.mantissa) + int(abs(value) / step)
        return (bits | negative << (self.bits - 1)).to_bytes(self.size, "little")


I16, U16 = Component(2, 16, "i16"), Component(3, 16, "i16", False)
I32, U32 = Component(4, 32, "i32"), Component(5, 32, "i32", False)
I64, U64 = Component(6, 64, "i64"), Component(7, 64, "i64", False)
I8, U8 = Component(19, 8, ""), Component(20, 8, "", False)
F16 = Component(8, 16, "half", mantissa=10)
F32 = Component(9, 32, "float", mantissa=23)
F64 = Component(10, 64, "double", mantissa=52)
E4M3, E5M2 = Component(21, 8, "", mantissa=3), Component(22, 8, "", mantissa=2)
BF16 = Component(23, 16, "", mantissa=7)
INTEGERS = [I8, U8, I16, U16, I32, U32, I64, U64]
FLOATS = [E4M3, E5M2, BF16, F16, F32, F64]
ALL = INTEGERS + FLOATS
NATIVE = [component for component in ALL if component.scalar]
