#include "gpu/self_test.hpp"

#include <cmath>

#include "base/random.hpp"
#include "base/text.hpp"

namespace volery::gpu {
namespace {

constexpr std::uint32_t kTrials = 1 << 14;
constexpr std::array kOperations{"a division", "a square root", "a product and a sum",
                                 "a sum and a difference", "the sign of a zero"};

/// The same expressions serve `float` and a shader's `Floats`. A compiler that fuses or reorders
/// operations, or that ignores the sign of zero, changes some of them.
template <class Float>
std::array<Float, kOperations.size()> results_of(const Float& a, const Float& b) {
  using std::abs, std::sqrt;
  return {a / b, sqrt(abs(a)), a * b + a, (a + b) - a, a * 0.F};
}

/// Returns a number of any sign and mantissa, with an exponent from -15 to 16.
float operand(std::uint32_t index) {
  const std::uint32_t bits = (hash32(index) & 0x8fffffff) + (112U << 23);
  float x = 0;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}

}  // namespace

void test_arithmetic(Queue& queue) {
  std::vector<float> operands(kTrials + 1), found(kTrials * kOperations.size());
  for (std::uint32_t i = 0; i < operands.size(); ++i) operands[i] = operand(i);
  Buffer input, output;
  Kernel kernel("self-test");
  queue.reserve(input, operands.size());
  queue.reserve(output, found.size());
  queue.upload(input, 0, operands.size(), operands.data());
  queue.run(kernel, kTrials, [&](const Words& i) {
    const Array<float> given(input.address<float>()), computed(output.address<float>());
    const Floats a = given[i], b = given[i + 1];
    const std::array results = results_of(a, b);
    for (std::uint32_t k = 0; k < results.size(); ++k) computed.set(i + k * kTrials, results[k]);
  });
  queue.download(output, 0, found.size(), found.data());
  queue.finish();
  queue.release(input);
  queue.release(output);
  for (std::uint32_t i = 0; i < kTrials; ++i) {
    const std::array expected = results_of(operands[i], operands[i + 1]);
    for (std::size_t k = 0; k < expected.size(); ++k)
      if (bits_of(found[i + k * kTrials]) != bits_of(expected[k]))
        throw Fault(
            fmt::format("failed its self-test: {} has other bits than on the CPU", kOperations[k]));
  }
}

}  // namespace volery::gpu
