#pragma once

#include <array>
#include <span>

#include "base/runner.hpp"

namespace volery {

/// Takes some runs of slots, and returns whether it wants more.
using RunReader = FunctionRef<bool(std::span<const Range>)>;

/// Passes an index's runs to a reader a handful at a time.
class RunWriter {
 public:
  explicit RunWriter(RunReader reader) : reader_(reader) {}

  bool wanted() const { return wanted_; }

  void add(Range run) {
    runs_[count_++] = run;
    if (count_ == runs_.size()) flush();
  }

  /// As `add`, but lengthens the last run if this one follows it.
  void join(Range run) {
    if (count_ > 0 && runs_[count_ - 1].end == run.begin) {
      runs_[count_ - 1].end = run.end;
    } else {
      add(run);
    }
  }

  void flush() {
    if (wanted_ && count_ > 0) wanted_ = reader_({runs_.data(), count_});
    count_ = 0;
  }

 private:
  RunReader reader_;
  std::array<Range, 32> runs_;
  std::size_t count_ = 0;
  bool wanted_ = true;
};

}  // namespace volery
