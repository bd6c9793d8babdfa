// The numbers, arrays, branches and loops that a shader is written in.
#pragma once

#include <concepts>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "shader/tape.hpp"

namespace volery::gpu {

template <class T>
std::uint32_t bits_of(T x) {
  if constexpr (std::same_as<T, float>) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &x, sizeof bits);
    return bits;
  } else {
    return static_cast<std::uint32_t>(x);
  }
}

/// One invocation's number. Each object is a variable of the shader, so that assigning to one in a
/// recorded branch or loop does what it would in C++.
template <class T>
class Value {
  static constexpr bool kIsFloat = std::same_as<T, float>,
                        kIsSigned = std::same_as<T, std::int32_t>;

 public:
  static constexpr Type kType = std::same_as<T, bool> ? Type::kFlag
                                : kIsFloat            ? Type::kFloat
                                : kIsSigned           ? Type::kInt
                                                      : Type::kWord;

  /// It must get its first value before the next recorded branch or loop begins.
  Value() : id_(Tape::current().unset()) {}

  /// A constant, which is part of the shader. What comes from the scene must be a `parameter`.
  Value(T constant) : Value(Instruction{Op::kLiteral, kType, 0, 0, {bits_of(constant)}}) {}
  explicit Value(const Instruction& instruction) : id_(Tape::current().add(instruction)) {}
  Value(const Value& other) : Value(Instruction{Op::kCopy, kType, 1, 0, {other.id_}}) {}
  Value(Value&& other) noexcept = default;
  ~Value() = default;

  Value& operator=(const Value& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    Tape::current().assign(kType, id_, other.id_);
    return *this;
  }

  static Value parameter(T x) {
    return {Tape::current().add_parameter(kType, bits_of(x)), nullptr};
  }

  /// The result of a SPIR-V instruction.
  template <class... Operands>
  static Value of(spv::Op code, const Operands&... operands) {
    return Value(Instruction{Op::kCore,
                             kType,
                             sizeof...(operands),
                             static_cast<std::uint8_t>(code),
                             {operands.id()...}});
  }

  ValueId id() const { return id_; }

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-branch-clone)
#define VOLERY_OPERATOR(symbol, Result, for_floats, for_ints, for_words) \
  friend Result operator symbol(const Value& a, const Value& b) {        \
    return make<Result>(kIsFloat    ? spv::for_floats                    \
                        : kIsSigned ? spv::for_ints                      \
                                    : spv::for_words,                    \
                        a, b);                                           \
  }
  VOLERY_OPERATOR(+, Value, OpFAdd, OpIAdd, OpIAdd)
  VOLERY_OPERATOR(-, Value, OpFSub, OpISub, OpISub)
  VOLERY_OPERATOR(*, Value, OpFMul, OpIMul, OpIMul)
  VOLERY_OPERATOR(<, Value<bool>, OpFOrdLessThan, OpSLessThan, OpULessThan)
  VOLERY_OPERATOR(<=, Value<bool>, OpFOrdLessThanEqual, OpSLessThanEqual, OpULessThanEqual)
  VOLERY_OPERATOR(>, Value<bool>, OpFOrdGreaterThan, OpSGreaterThan, OpUGreaterThan)
  VOLERY_OPERATOR(>=, Value<bool>, OpFOrdGreaterThanEqual, OpSGreaterThanEqual, OpUGreaterThanEqual)
  VOLERY_OPERATOR(==, Value<bool>, OpFOrdEqual, OpIEqual, OpIEqual)
  VOLERY_OPERATOR(!=, Value<bool>, OpFUnordNotEqual, OpINotEqual, OpINotEqual)
#undef VOLERY_OPERATOR
  // NOLINTEND(bugprone-macro-parentheses,bugprone-branch-clone)

  Value operator-() const { return of(kIsFloat ? spv::OpFNegate : spv::OpSNegate, *this); }

 private:
  Value(ValueId id, std::nullptr_t) : id_(id) {}

  template <class Result>
  static Result make(spv::Op code, const Value& a, const Value& b) {
    return Result::of(code, a, b);
  }

  ValueId id_;
};

using Mask = Value<bool>;
using Floats = Value<float>;
using Ints = Value<std::int32_t>;
using Words = Value<std::uint32_t>;

inline Words operator&(const Words& a, const Words& b) {
  return Words::of(spv::OpBitwiseAnd, a, b);
}
inline Words operator|(const Words& a, const Words& b) { return Words::of(spv::OpBitwiseOr, a, b); }
inline Words operator^(const Words& a, const Words& b) {
  return Words::of(spv::OpBitwiseXor, a, b);
}
inline Words operator/(const Words& a, const Words& b) { return Words::of(spv::OpUDiv, a, b); }
inline Words operator%(const Words& a, const Words& b) { return Words::of(spv::OpUMod, a, b); }
inline Words operator<<(const Words& a, const Words& b) {
  return Words::of(spv::OpShiftLeftLogical, a, b);
}
inline Words operator>>(const Words& a, const Words& b) {
  return Words::of(spv::OpShiftRightLogical, a, b);
}

// These don't short-circuit: both operands are always evaluated.
inline Mask operator&&(const Mask& a, const Mask& b) { return Mask::of(spv::OpLogicalAnd, a, b); }
inline Mask operator||(const Mask& a, const Mask& b) { return Mask::of(spv::OpLogicalOr, a, b); }
inline Mask operator!(const Mask& a) { return Mask::of(spv::OpLogicalNot, a); }

template <class T>
Value<T> select(const Mask& mask, const Value<T>& yes, const std::type_identity_t<Value<T>>& no) {
  return Value<T>::of(spv::OpSelect, mask, yes, no);
}

// Vulkan's own min, max and abs promise nothing about infinity and -0.
template <class T>
Value<T> least(const Value<T>& a, const std::type_identity_t<Value<T>>& b) {
  return select(a < b, a, b);
}
template <class T>
Value<T> most(const Value<T>& a, const std::type_identity_t<Value<T>>& b) {
  return select(a > b, a, b);
}

template <class To, class From>
To same_bits(const From& x) {
  if constexpr (std::same_as<To, From>) {
    return x;
  } else {
    return To::of(spv::OpBitcast, x);
  }
}

inline Floats abs(const Floats& x) { return same_bits<Floats>(same_bits<Words>(x) & 0x7fffffff); }
inline Ints truncated(const Floats& x) { return Ints::of(spv::OpConvertFToS, x); }
inline Floats to_float(const Ints& x) { return Floats::of(spv::OpConvertSToF, x); }

Floats floor(const Floats& x);
Words lowest_bit(const Words& x);  ///< Returns the index of the lowest set bit.

/// These round correctly, as in IEEE 754, whatever the device's precision. Subnormal numbers count
/// as 0, and the result is unspecified where a CPU would give NaN.
Floats operator/(const Floats& a, const Floats& b);
Floats sqrt(const Floats& x);

/// An array in device memory. The pointer holds a device address, and the host never dereferences
/// it.
template <class T>
class Array {
 public:
  explicit Array(const T* address)
      : low_(Words::parameter(static_cast<std::uint32_t>(number(address)))),
        high_(Words::parameter(static_cast<std::uint32_t>(number(address) >> 32))) {}

  Value<T> operator[](const Words& index) const {
    return Value<T>(
        Instruction{Op::kLoad, Value<T>::kType, 3, 0, {low_.id(), high_.id(), index.id()}});
  }

  /// Loads the element at `index + offset`. Loads that differ only in `offset` share one address
  /// computation, and a compiler can merge them into a wide load.
  Value<T> after(const Words& index, std::uint32_t offset) const {
    return Value<T>(Instruction{
        Op::kLoadAfter, Value<T>::kType, 3, 0, {low_.id(), high_.id(), index.id(), offset}});
  }
  void set(const Words& index, const Value<T>& value) const {
    Tape::current().add(write_instruction(Op::kStore, spv::OpNop, index, value));
  }

  /// Applies an atomic operation to a word, and returns its old value.
  Words atomic(spv::Op code, const Words& index, const Words& value) const {
    return Words(write_instruction(Op::kAtomic, code, index, value));
  }

 private:
  static std::uint64_t number(const T* address) {
    return reinterpret_cast<std::uintptr_t>(address);
  }

  Instruction write_instruction(Op op, spv::Op code, const Words& index,
                                const Value<T>& value) const {
    return {op,
            Value<T>::kType,
            4,
            static_cast<std::uint8_t>(code),
            {low_.id(), high_.id(), index.id(), value.id()}};
  }

  Words low_, high_;
};

/// Runs the body of `VOLERY_IF` once, to record it.
class Branch {
 public:
  explicit Branch(const Mask& mask, bool may_be_taken = true)
      : branch_(Tape::current().open_branch(mask.id(), may_be_taken)) {}
  explicit Branch(bool on) : Branch(Mask::parameter(on), on) {}

  bool open() const { return !branch_.skipped && !closed_; }
  void close() {
    Tape::current().close_branch(branch_);
    closed_ = true;
  }

 private:
  Tape::Branch branch_;
  bool closed_ = false;
};

/// Runs the body of `VOLERY_WHILE` once, to record it.
class Loop {
 public:
  Loop() { Tape::current().open_loop(); }

  bool open() const { return !closed_; }
  static bool test(const Mask& condition) {
    Tape::current().add({Op::kWhile, Type::kNone, 1, 0, {condition.id()}});
    return true;
  }
  void close() {
    Tape::current().close_loop();
    closed_ = true;
  }

 private:
  bool closed_ = false;
};

#define VOLERY_JOIN_WORDS(a, b) a##b
#define VOLERY_JOIN(a, b) VOLERY_JOIN_WORDS(a, b)
// NOLINTBEGIN(bugprone-macro-parentheses)
#define VOLERY_IF_AS(name, condition) for (Branch name(condition); name.open(); name.close())
#define VOLERY_WHILE_AS(name, condition) \
  for (Loop name; name.open() && Loop::test(condition); name.close())
// NOLINTEND(bugprone-macro-parentheses)

/// Neither has an `else`, and their bodies can't `return`, `break` or `continue`.
#define VOLERY_IF(condition) VOLERY_IF_AS(VOLERY_JOIN(branch, __COUNTER__), condition)
#define VOLERY_WHILE(condition) VOLERY_WHILE_AS(VOLERY_JOIN(loop, __COUNTER__), condition)

/// Records `body(i)` for a loop over `i`.
template <class Body>
void for_range(const Words& begin, const Words& end, const Body& body, const Words& stride = 1) {
  Words i = begin;
  VOLERY_WHILE (i < end) {
    body(i);
    i = i + stride;
  }
}

/// The indices of a scene list, such as the goals, for a range-for that is recorded as a shader
/// loop with one row of parameters per item. A list of one is recorded without a loop, because
/// fixed parameters are faster to read.
class EachIndex {
 public:
  explicit EachIndex(std::size_t count) : count_(static_cast<std::uint32_t>(count)) {}

  EachIndex begin() const {
    if (count_ > 1) Tape::current().open_rows();
    return *this;
  }
  std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const {
    if (count_ > 1) index_ < count_ ? Tape::current().open_row() : Tape::current().close_rows();
    return index_ < count_;
  }
  std::uint32_t operator*() const { return index_; }
  void operator++() { ++index_; }

 private:
  std::uint32_t index_ = 0, count_;
};

}  // namespace volery::gpu
