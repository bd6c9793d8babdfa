#include "gpu/flocks.hpp"

#include <deque>

#include "base/text.hpp"
#include "gpu/drivers.hpp"
#include "gpu/self_test.hpp"
#include "gpu/stepper.hpp"

namespace volery::gpu {
namespace {

/// Runs `work`, and rethrows Vulkan errors as a `Fault` with a readable message.
template <class Work>
auto translate_errors(const Work& work) {
  try {
    return work();
  } catch (const vk::DeviceLostError&) {
    throw Fault("was lost, as when its driver is reset");
  } catch (const vk::OutOfDeviceMemoryError&) {
    throw Fault("ran out of memory");
  } catch (const vk::OutOfHostMemoryError&) {
    throw Fault("ran out of memory on the host");
  } catch (const vk::SystemError& error) {
    throw Fault(std::string("failed in ") + error.what());
  }
}

class VulkanFlocks final : public Flocks {
 public:
  VulkanFlocks(std::size_t device, const Runner& runner)
      : runner_(runner), queue_(Device::open(device), runner) {
    test_arithmetic(queue_);
  }

  void upload(std::span<const Flock> flocks) override {
    run_and_wait([&] {
      constexpr std::size_t kSmallDownloads = 64;  // words for each species, such as its bounds
      steppers_.resize(flocks.size());
      std::size_t readback = 0;
      for (std::size_t i = 0; i < flocks.size(); ++i) {
        steppers_[i].upload(queue_, flocks[i]);
        const Columns& columns = steppers_[i].columns();
        readback += kSmallDownloads + (columns.is_mirrored() ? columns.words_of_step() : 0);
      }
      queue_.reserve_readback(readback);
    });
  }

  void download(std::span<Flock> flocks) override {
    run_and_wait([&] {
      for (std::size_t i = 0; i < flocks.size(); ++i)
        steppers_[i].columns().download(queue_, flocks[i]);
    });
    for (Flock& flock : flocks) flock.swap_all();
  }

  bool lacks_columns_of(std::span<const Flock> flocks) const override {
    for (std::size_t i = 0; i < flocks.size(); ++i)
      for (const Column column : kAllColumns)
        if (Columns::takes(flocks[i], column) && !steppers_[i].columns().has(column)) return true;
    return false;
  }

  void step(const StepView& world, std::span<const SearchPlan> plans,
            std::span<Flock> flocks) override {
    for (;;) {
      try {
        run_and_wait([&] { attempt_step(world, plans, flocks); });
        return queue_.relax_slices();
      } catch (const Retry&) {
        continue;  // Whatever has thrown this has corrected its prediction.
      }
    }
  }

  void commit(std::span<Flock> flocks, EventQueue& events) override {
    for (const PendingEvent& hit : hits_.events()) events.add(hit);
    for (std::size_t i = 0; i < flocks.size(); ++i) {
      steppers_[i].commit();
      if (steppers_[i].columns().is_mirrored()) steppers_[i].columns().commit_step(flocks[i]);
    }
  }

  bool ran_unverified_code() const override { return queue_.ran_unverified_code(); }

  void verify(std::span<const Flock> expected) override {
    const auto fail = [](std::string_view what) {
      throw Fault(
          fmt::format("failed its self-test: a step gave another {} than on the CPU", what));
    };
    run_and_wait([&] {
      for (std::size_t i = 0; i < expected.size(); ++i) {
        steppers_[i].commit();
        if (const auto column = steppers_[i].columns().find_difference(queue_, expected[i]))
          fail(kColumnInfo[*column].name);
        Headings headings;
        for (std::uint32_t slot = 0; slot < expected[i].size(); ++slot)
          headings.add(expected[i].get(kVelocity, slot));
        if (steppers_[i].sum_headings(queue_).sum != headings.sum) fail("polarization");
      }
    });
    queue_.mark_verified();
  }

  Headings sum_headings() override {
    Headings sum;
    run_and_wait([&] {
      for (Stepper& stepper : steppers_) sum += stepper.sum_headings(queue_);
    });
    return sum;
  }

  void profile_into(Profile* profile) override {
    run_and_wait([&] { queue_.profile_into(profile); });
  }

  std::uint64_t bytes_held() const override { return queue_.bytes_held(); }

 private:
  void attempt_step(const StepView& world, std::span<const SearchPlan> plans,
                    std::span<Flock> flocks) {
    views_.assign(world.species.begin(), world.species.end());
    StepView on_device = world;
    on_device.species = views_;
    on_device.streams = upload_streams(world.streams);
    hits_.clear();
    const std::size_t count = steppers_.size();
    for (std::size_t i = 0; i < count; ++i) steppers_[i].prepare(queue_, plans[i], views_[i]);
    for (std::size_t i = 0; i < count; ++i)
      steppers_[i].steer_and_move(queue_, on_device, views_[i]);
    if (!world.solids.empty()) {
      queue_.finish();
      for (std::size_t i = 0; i < count; ++i)
        steppers_[i].collide(queue_, world.solids.stopping(i), views_[i], runner_, hits_);
    }
    for (std::size_t i = 0; i < count; ++i) steppers_[i].conclude(queue_, flocks[i]);
    queue_.finish();
    bool confirmed = true;
    for (std::size_t i = 0; i < count; ++i) confirmed &= steppers_[i].confirm(plans[i]);
    if (!confirmed) throw Retry();
  }

  /// Returns the same streams, with the device's copies of their splines.
  std::span<const StreamView> upload_streams(std::span<const StreamView> streams) {
    std::vector<float> samples;
    for (const StreamView& stream : streams)
      samples.insert(samples.end(), stream.spline.samples,
                     stream.spline.samples + stream.spline.size());
    splines_.upload(queue_, std::move(samples));
    streams_.assign(streams.begin(), streams.end());
    std::size_t offset = 0;
    for (StreamView& stream : streams_) {
      stream.spline.samples = splines_.address(offset);
      offset += stream.spline.size();
    }
    return streams_;
  }

  /// Runs `work`, which queues commands, and waits for the device to complete them.
  template <class Work>
  void run_and_wait(const Work& work) {
    check_process();
    try {
      translate_errors([&] {
        work();
        queue_.finish();
      });
    } catch (...) {
      queue_.discard();
      throw;
    }
  }

  const Runner& runner_;
  Queue queue_;
  std::deque<Stepper> steppers_;  ///< By species.
  std::vector<SpeciesView> views_;
  Table splines_;
  std::vector<StreamView> streams_;
  EventQueue hits_;  ///< Those of the step that is yet to be committed.
};

}  // namespace

std::shared_ptr<Flocks> Flocks::open(std::size_t device, const Runner& runner) {
  const auto destroy = [](const VulkanFlocks* flocks) {
    if (!is_forked_child()) delete flocks;
  };
  return translate_errors(
      [&] { return std::shared_ptr<VulkanFlocks>(new VulkanFlocks(device, runner), destroy); });
}

}  // namespace volery::gpu
