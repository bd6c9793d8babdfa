#include "shader/tape.hpp"

#include <stdexcept>

namespace volery::gpu {
namespace {

thread_local Tape* current_tape = nullptr;

}  // namespace

Tape& Tape::current() { return *current_tape; }

void Tape::play(FunctionRef<void()> kernel) {
  current_tape = this;
  next_ = depth_ = 0;
  diverged_ = in_rows_ = false;
  parameters_.assign(kFirstFree, 0);
  rows_.clear();
  flags_.clear();
  kernel();
}

bool Tape::record(FunctionRef<void()> kernel) {
  if (const std::size_t size = code_.size(); size > 0) {
    play(kernel);
    if (!diverged_ && next_ == size && code_.size() == size) return false;
  }
  code_.clear();
  extents_.clear();
  play(kernel);
  if (diverged_) throw std::logic_error("a kernel's loop does different things to its items");
  if (depth_ != 0) throw std::logic_error("a kernel jumps out of a recorded branch or loop");
  if (parameters_.size() > kMaxParameters)
    throw std::logic_error("a kernel has too many parameters");
  play(kernel);  // This skips the branches that aren't taken, as every later run will.
  return true;
}

std::vector<Instruction> Tape::specialized() const {
  std::vector<Instruction> code = code_;
  for (Instruction& instruction : code)
    if (instruction.op == Op::kParameter && instruction.type == Type::kFlag)
      instruction = {Op::kLiteral, Type::kFlag, 0, 0, {parameters_[instruction.operands[0]]}};
  return code;
}

ValueId Tape::add(const Instruction& instruction) {
  if (next_ == code_.size()) {
    code_.push_back(instruction);
    extents_.emplace_back();
  } else if (code_[next_] != instruction) {
    diverged_ = true;
  }
  return next_++;
}

ValueId Tape::add_parameter(Type type, std::uint32_t bits) {
  const auto place = static_cast<std::uint32_t>(words().size() - (in_rows_ ? row_start_ : 0));
  words().push_back(bits);
  if (type == Type::kFlag) flags_.push_back(2 * next_ + bits);
  return add({in_rows_ ? Op::kRowParameter : Op::kParameter, type, 0, 0, {place}});
}

void Tape::assign(Type type, ValueId& variable, ValueId value) {
  if (variable == unset()) {
    variable = add({Op::kCopy, type, 1, 0, {value}});
  } else if (variable < kUnset) {
    add({Op::kAssign, type, 2, 0, {variable, value}});
  } else {
    throw std::logic_error("a kernel's variable gets its first value in a branch or loop");
  }
}

Tape::Branch Tape::open_branch(ValueId flag, bool may_be_taken) {
  const ValueId start = add({Op::kIf, Type::kNone, 1, 0, {flag}});
  const Branch branch{start, words().size(), !may_be_taken && replaying()};
  if (branch.skipped) {
    next_ = extents_[start].end;
    words().resize(words().size() + extents_[start].words);
  } else {
    ++depth_;
  }
  return branch;
}

void Tape::close_branch(const Branch& branch) {
  add({Op::kEndIf});
  --depth_;
  extents_[branch.start] = {next_,
                            static_cast<std::uint32_t>(words().size() - branch.words_before)};
}

void Tape::open_loop() {
  add({Op::kLoop});
  ++depth_;
}

void Tape::close_loop() {
  add({Op::kEndLoop});
  --depth_;
}

void Tape::open_rows() {
  if (in_rows_) throw std::logic_error("a kernel nests two loops over the scene's lists");
  const ValueId begin = add_parameter(Type::kWord, static_cast<std::uint32_t>(rows_.size()));
  rows_end_parameter_ = parameters_.size();
  const ValueId end = add_parameter(Type::kWord, 0);
  row_body_ = add({Op::kRows, Type::kWord, 2, 0, {begin, end}}) + 1;
  in_rows_ = true;
  ++depth_;
}

/// Rewinds to the start of the loop body, so that later rows are compared with the first row's
/// code.
void Tape::open_row() {
  next_ = row_body_;
  row_start_ = rows_.size();
  rows_.push_back(0);  // so that no row is empty
}

void Tape::close_rows() {
  add({Op::kEndRows, Type::kNone, 0, 0, {static_cast<std::uint32_t>(rows_.size() - row_start_)}});
  parameters_[rows_end_parameter_] = static_cast<std::uint32_t>(rows_.size());
  in_rows_ = false;
  --depth_;
}

}  // namespace volery::gpu
