// The cost of a neighbor search depends on how the boids crowd, which the host can't foresee. So a
// search counts its own work, and stops the submit before the system's watchdog would.
#pragma once

#include "shader/values.hpp"

namespace volery::gpu {

/// Two words that the kernels of one submit share. Both start as 0.
class SubmitStatus {
 public:
  /// Why the results of a submit are void. If there are several reasons, any one of them stands.
  enum Code : std::uint32_t {
    kComplete,
    kMispredicted,  ///< The host has queued the wrong commands.
    kOverBudget,    ///< The searches together have done more work than one submit may hold.
    kTooCrowded,    ///< One invocation alone has.
    kCutShort,      ///< The driver has ended a loop early.
  };
  enum Word : std::uint32_t { kCode, kWork, kWords };

  explicit SubmitStatus(const std::uint32_t* address) : words_(address) {}

  Mask is_void() const { return words_[kCode] != kComplete; }
  void raise(const Words& code) const { words_.set(kCode, code); }

  /// Returns the new total.
  Words add_work(const Words& work) const {
    return words_.atomic(spv::OpAtomicIAdd, kWork, work) + work;
  }

 private:
  Array<std::uint32_t> words_;
};

/// Counts one invocation's work, in candidates tested. It reports only whole blocks to the submit's
/// total, so a boid with an ordinary number of candidates needs no atomic operation.
class WorkMeter {
 public:
  static constexpr std::uint32_t kBlockBits = 10, kBlock = 1U << kBlockBits;

  /// One invocation can't be sliced, and takes about a tenth of a microsecond for each candidate.
  static constexpr std::uint32_t kMaxWork = 1U << 22;

  WorkMeter(const SubmitStatus& status, std::uint32_t max_blocks)
      : status_(status), max_blocks_(Words::parameter(max_blocks)) {}

  Mask may_continue() const { return spent_ <= kMaxWork; }

  /// Books work before it is done. It must be skipped unless `may_continue` still holds.
  void charge(const Words& work) {
    const Words blocks = ((spent_ + work) >> kBlockBits) - (spent_ >> kBlockBits);
    spent_ = spent_ + work;
    VOLERY_IF (blocks != 0) {
      const Mask too_crowded = spent_ >= kMaxWork;
      VOLERY_IF (status_.add_work(blocks) > max_blocks_ || too_crowded) {
        status_.raise(
            select(too_crowded, Words(SubmitStatus::kTooCrowded), SubmitStatus::kOverBudget));
        spent_ = kMaxWork + 1;
      }
    }
  }

 private:
  const SubmitStatus& status_;
  Words max_blocks_, spent_ = 0;
};

}  // namespace volery::gpu
