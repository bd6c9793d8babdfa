#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "gpu/queue.hpp"

namespace volery::gpu {
namespace {

constexpr std::uint32_t kTrials = 1 << 20;

/// Floats of any size and sign, a good part of them with mantissas near 1 and near 2.
std::vector<float> normal_floats(std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<float> numbers{0, 1, 3, 1e18F, 1e-36F, INFINITY};
  while (numbers.size() < kTrials) {
    auto bits = static_cast<std::uint32_t>(random());
    if (random() % 8 == 0) bits = random() % 2 ? bits & ~0x7ffff0U : bits | 0x7ffff0U;
    if (std::isnormal(std::bit_cast<float>(bits))) numbers.push_back(std::bit_cast<float>(bits));
  }
  std::shuffle(numbers.begin(), numbers.end(), random);
  return numbers;
}

template <class OnDevice, class OnHost>
void expect_same(const OnDevice& on_device, const OnHost& on_host) {
  const std::vector<float> a = normal_floats(1), b = normal_floats(2);
  std::vector<float> found(kTrials);
  const Runner runner;
  Queue queue(Device::open(0), runner);
  Buffer buffer;
  Kernel kernel("test");
  queue.reserve(buffer, 2 * kTrials);
  queue.upload(buffer, 0, kTrials, a.data());
  queue.upload(buffer, kTrials, kTrials, b.data());
  queue.run(kernel, kTrials, [&](const Words& i) {
    const Array<float> numbers(buffer.address<float>());
    numbers.set(i, on_device(numbers[i], numbers[i + kTrials]));
  });
  queue.download(buffer, 0, kTrials, found.data());
  queue.finish();
  for (std::uint32_t i = 0; i < kTrials; ++i) {
    float expected = on_host(a[i], b[i]);
    if (std::fpclassify(expected) == FP_SUBNORMAL) expected = std::copysign(0.F, expected);
    ASSERT_EQ(bits_of(found[i]), bits_of(expected)) << a[i] << " and " << b[i];
  }
}

TEST(GpuArithmetic, DivisionIsRoundedAsOnTheCpu) {
  expect_same([](const Floats& a, const Floats& b) { return a / b; },
              [](float a, float b) { return a / b; });
}

TEST(GpuArithmetic, SoIsTheSquareRoot) {
  expect_same([](const Floats& a, const Floats&) { return sqrt(abs(a)); },
              [](float a, float) { return std::sqrt(std::abs(a)); });
}

TEST(Recorder, NewNumbersAndLongerListsNeedNoNewCode) {
  std::vector<float> weights{1, 2};
  const auto kernel = [&] {
    Floats sum = 0.F;
    for (const std::uint32_t i : EachIndex(weights.size()))
      VOLERY_IF (weights[i] != 0) sum = sum + Floats::parameter(weights[i]);
  };
  Tape tape;
  EXPECT_TRUE(tape.record(kernel));
  const std::size_t row = tape.rows().size() / 2;
  weights = {0, 5, 0};
  EXPECT_FALSE(tape.record(kernel));
  ASSERT_EQ(tape.rows().size(), 3 * row);
  EXPECT_EQ(tape.rows()[2 * row - 1], bits_of(5.F));
}

TEST(Recorder, WhatItCanNotRecordFailsLoudly) {
  const auto items_differ = [] {
    for (const std::uint32_t i : EachIndex(2)) Words{i};
  };
  const auto returns_from_branch = [] {
    VOLERY_IF (Mask(true)) return;
  };
  const auto first_set_in_branch = [] {
    Floats x;
    VOLERY_IF (Mask(true)) x = 1.F;
  };
  EXPECT_THROW(Tape().record(items_differ), std::logic_error);
  EXPECT_THROW(Tape().record(returns_from_branch), std::logic_error);
  EXPECT_THROW(Tape().record(first_set_in_branch), std::logic_error);
}

}  // namespace
}  // namespace volery::gpu
