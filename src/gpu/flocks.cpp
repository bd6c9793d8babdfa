#include "gpu/flocks.hpp"

#include <deque>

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
  } catch (const vk::SystemError& error) {
    throw Fault(std::string("failed in ") + error.what());
  }
}

class VulkanFlocks final : public Flocks {
 public:
  void upload(std::span<Flock> flocks) override {
    run_and_wait([&] {
      queue_.finish();  // pending commands may use the buffers that are freed below
      steppers_.resize(flocks.size());
      for (std::size_t i = 0; i < flocks.size(); ++i) steppers_[i].upload(queue_, flocks[i]);
    });
  }

  void download(std::span<Flock> flocks) override {
    spare_records_.resize(flocks.size());
    run_and_wait([&] {
      for (std::size_t i = 0; i < flocks.size(); ++i)
        steppers_[i].columns().download(queue_, flocks[i], spare_records_[i]);
    });
    for (std::size_t i = 0; i < flocks.size(); ++i) {
      flocks[i].swap_all();
      if (steppers_[i].columns().has(kRecord)) flocks[i].records().swap(spare_records_[i]);
    }
  }

  bool lacks_columns_of(std::span<const Flock> flocks) const override {
    for (std::size_t i = 0; i < flocks.size(); ++i)
      for (const Column column : kAllColumns)
        if (is_hot(column) && flocks[i].keeps(column) && !steppers_[i].columns().has(column))
          return true;
    return false;
  }

  void step(const StepView& world, std::span<const SearchPlan> plans,
            const Runner& runner) override {
    views_.assign(world.species.begin(), world.species.end());
    StepView on_device = world;
    on_device.species = views_;
    const std::size_t count = steppers_.size();
    run_and_wait([&] {
      on_device.streams = upload_streams(world.streams);
      for (std::size_t i = 0; i < count; ++i) steppers_[i].prepare(queue_, plans[i], views_[i]);
      for (std::size_t i = 0; i < count; ++i)
        steppers_[i].steer_and_move(queue_, on_device, views_[i]);
      if (!world.solids.empty()) {
        queue_.finish();
        for (std::size_t i = 0; i < count; ++i)
          steppers_[i].collide(queue_, world.solids.stopping(i), views_[i], runner,
                               *world.event_queue);
      }
      for (std::size_t i = 0; i < count; ++i) steppers_[i].conclude(queue_, on_device, views_[i]);
    });
    for (Stepper& stepper : steppers_) stepper.commit();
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
    queue_.drop_downloads();  // left over if the last call threw
    translate_errors([&] {
      work();
      queue_.finish();
    });
  }

  Queue queue_;
  std::deque<Stepper> steppers_;  ///< By species.
  std::vector<SpeciesView> views_;
  Table splines_;
  std::vector<StreamView> streams_;
  std::vector<AlignedVector<Cell>> spare_records_;
};

}  // namespace

std::unique_ptr<Flocks> Flocks::open() {
  return translate_errors([] { return std::make_unique<VulkanFlocks>(); });
}

}  // namespace volery::gpu
