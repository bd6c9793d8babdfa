// Vulkan allows division and square root to be a few ULPs off. The device's result is therefore
// only an estimate of the mantissa, which is then corrected using the remainder. The remainder is
// computed in 32-bit integers, whose overflow cancels as long as the estimate is within 60 ULPs.
#include "shader/values.hpp"

#include <spirv/unified1/GLSL.std.450.h>

namespace volery::gpu {
namespace {

constexpr std::uint32_t kMantissaBits = 23, kImplicitOne = 1U << kMantissaBits;
constexpr std::uint32_t kBias = 127, kInfiniteExponent = 255, kSign = 0x80000000;

template <class Result, class Operand>
Result glsl(GLSLstd450 code, const Operand& x) {
  return Result(
      Instruction{Op::kGlsl, Result::kType, 1, static_cast<std::uint8_t>(code), {x.id()}});
}

struct Parts {
  Words bits, exponent, mantissa;

  explicit Parts(const Floats& x)
      : bits(same_bits<Words>(x)),
        exponent(bits >> kMantissaBits & kInfiniteExponent),
        mantissa((bits & (kImplicitOne - 1)) | kImplicitOne) {}
};

Floats signed_float(const Words& x) { return to_float(same_bits<Ints>(x)); }
Words whole(const Floats& x) { return same_bits<Words>(truncated(x)); }
Floats rough_inverse(const Floats& x) { return Floats::of(spv::OpFDiv, Floats(1), x); }

/// A mantissa that has rounded up to 2 carries into the exponent.
Words assembled(const Words& exponent, const Words& mantissa) {
  return ((exponent - 1) << kMantissaBits) + mantissa;
}

}  // namespace

Floats floor(const Floats& x) { return glsl<Floats>(GLSLstd450Floor, x); }
Words lowest_bit(const Words& x) { return glsl<Words>(GLSLstd450FindILsb, x); }

Floats operator/(const Floats& a, const Floats& b) {
  const Parts top(a), bottom(b);
  const Words shift = select(top.mantissa < bottom.mantissa, Words(1), 0);
  const Words dividend = top.mantissa << shift;  // from one to two times the divisor
  const Words& divisor = bottom.mantissa;
  const auto remainder = [&](const Words& quotient) {
    return (dividend << kMantissaBits) - quotient * divisor;
  };

  const Floats inverse = rough_inverse(signed_float(divisor));
  const Words guess = whole(signed_float(dividend) * inverse * 0x1p23F);
  const Words below = guess + whole(floor(signed_float(remainder(guess)) * inverse));
  // The true quotient is from about `below` to one more, and never halfway.
  const Mask past_half = same_bits<Ints>(remainder(below) << 1) > same_bits<Ints>(divisor);
  const Words quotient = select(past_half, below + 1, below);

  const Words exponent = top.exponent - bottom.exponent - shift + kBias;
  const Ints signed_exponent = same_bits<Ints>(exponent);
  const Mask is_zero = top.exponent == 0 || bottom.exponent == kInfiniteExponent;
  const Mask is_infinite = bottom.exponent == 0 || top.exponent == kInfiniteExponent ||
                           signed_exponent >= kInfiniteExponent;
  const Words finite = select(signed_exponent > 0, assembled(exponent, quotient), 0);
  const Words size = select(is_zero, Words(0),
                            select(is_infinite, Words(kInfiniteExponent << kMantissaBits), finite));
  return same_bits<Floats>(size | ((top.bits ^ bottom.bits) & kSign));
}

Floats sqrt(const Floats& x) {
  const Parts parts(x);
  const Words square = parts.mantissa << ((parts.exponent & 1) ^ 1);  // for an even power of 2
  const auto remainder = [&](const Words& root) { return (square << kMantissaBits) - root * root; };

  const Floats rough = glsl<Floats>(GLSLstd450Sqrt, signed_float(square) * 0x1p23F);
  const Words guess = whole(rough);
  const Words below =
      guess + whole(floor(signed_float(remainder(guess)) * rough_inverse(rough + rough)));
  // (r + 1/2)² is r² + r + 1/4.
  const Mask past_half = same_bits<Ints>(remainder(below)) > same_bits<Ints>(below);
  const Words root = assembled((parts.exponent + kBias) >> 1, select(past_half, below + 1, below));
  return same_bits<Floats>(select(parts.exponent == 0, parts.bits & kSign,
                                  select(parts.exponent == kInfiniteExponent, parts.bits, root)));
}

}  // namespace volery::gpu
