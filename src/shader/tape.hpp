// A shader is made by running C++ on numbers that record what is done to them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.hpp"

namespace volery::gpu {

enum class Type : std::uint8_t { kNone, kFlag, kFloat, kWord, kInt };

/// An instruction's place on its tape, which also names its result.
using ValueId = std::uint32_t;

enum class Op : std::uint8_t {
  kLiteral,       ///< Its bits.
  kParameter,     ///< Its place among the fixed parameters.
  kRowParameter,  ///< Its place within a row.
  kInvocation,
  kCopy,
  kAssign,  ///< The variable, and its new value.
  kCore,    ///< A SPIR-V instruction on up to three values.
  kGlsl,    ///< The same from the set GLSL.std.450.
  kLoad,    ///< An array's address in two words, and an index.
  kStore,   ///< The same, and a value.
  kAtomic,  ///< The same. It gives the old value.
  kIf,
  kEndIf,
  kLoop,
  kWhile,  ///< Leaves the loop unless its flag is set.
  kEndLoop,
  kRows,    ///< A loop over rows of parameters, from one place in their array to another.
  kEndRows  ///< The length of a row.
};

struct Instruction {
  Op op = Op::kLiteral;
  Type type = Type::kNone;
  std::uint8_t count = 0;  ///< Of operands that are values.
  std::uint8_t code = 0;   ///< Which instruction, for `kCore`, `kGlsl` and `kAtomic`.
  std::array<std::uint32_t, 4> operands{};

  bool operator==(const Instruction&) const = default;
};

/// One kernel's instructions, and the numbers that they read from the scene. Those are parameters,
/// so that new numbers need no new shader. A loop over a list of the scene, such as its goals, is
/// recorded once, and has a row of parameters for each item.
class Tape {
 public:
  /// The size of uniform buffer that every device has.
  static constexpr std::size_t kMaxParameters = 4096;

  /// The tape that this thread is recording on.
  static Tape& current();

  /// Runs `kernel` for its parameters, and returns whether its instructions are new. If they may
  /// not be, it skips the branches that the scene doesn't take.
  bool record(FunctionRef<void()> kernel);

  std::span<const Instruction> code() const { return code_; }

  /// The first is left for where the rows begin in their buffer.
  std::span<const std::uint32_t> parameters() const { return parameters_; }
  std::span<const std::uint32_t> rows() const { return rows_; }

  ValueId add(const Instruction& instruction);
  ValueId add_parameter(Type type, std::uint32_t bits);

  /// Stands for a variable that has no value yet. Its first one takes no variable in the shader.
  ValueId unset() const { return kUnset + depth_; }
  void assign(Type type, ValueId& variable, ValueId value);

  struct Branch {
    ValueId start;
    std::size_t words_before;
    bool skipped;  ///< Its body must not run.
  };
  Branch open_branch(ValueId flag, bool may_be_taken);
  void close_branch(const Branch& branch);

  void open_loop();
  void close_loop();

  void open_rows();
  void open_row();
  void close_rows();

 private:
  static constexpr ValueId kUnset = 0x80000000;

  /// What a branch's body takes up.
  struct Extent {
    ValueId end = 0;
    std::uint32_t words = 0;
  };

  void play(FunctionRef<void()> kernel);
  bool replaying() const { return next_ < code_.size() && !diverged_; }
  std::vector<std::uint32_t>& words() { return in_rows_ ? rows_ : parameters_; }

  std::vector<Instruction> code_;
  std::vector<Extent> extents_;  ///< By instruction.
  ValueId next_ = 0;
  std::uint32_t depth_ = 0;  ///< Of the open branches and loops.
  bool diverged_ = false;    ///< Whether an instruction differs from the one that was in its place.

  std::vector<std::uint32_t> parameters_, rows_;
  bool in_rows_ = false;
  ValueId row_body_ = 0;
  std::size_t row_start_ = 0, rows_end_parameter_ = 0;
};

}  // namespace volery::gpu
