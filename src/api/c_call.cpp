#include "api/c_call.hpp"

#include <array>
#include <new>

#include "base/limits.hpp"
#include "base/memory.hpp"
#include "io/scene/scene_file.hpp"

namespace volery::c {
namespace {

/// Plain arrays, so that reporting a lack of memory needs none and the library can be unloaded.
struct Failure {
  std::array<char, 2048> message;
  std::array<char, 32> code;
  std::array<char, 512> path;
  std::array<char, 1024> file;
  std::uint32_t line;
};
thread_local Failure last_failure{};

/// What doesn't fit is cut off between two UTF-8 characters.
void copy_text(std::string_view text, std::span<char> out) {
  std::size_t size = std::min(text.size(), out.size() - 1);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  *std::copy_n(text.data(), size, out.data()) = '\0';
}

volery_status report(volery_status status, std::string_view message) {
  last_failure = {};
  copy_text(message, last_failure.message);
  return status;
}

volery_status report(const Error& error) {
  report(VOLERY_BAD_INPUT, error.what());
  copy_text(error_name(error.details().code), last_failure.code);
  copy_text(error.details().path, last_failure.path);
  copy_text(error.details().file, last_failure.file);
  last_failure.line = error.details().line;
  return VOLERY_BAD_INPUT;
}

volery_status report(const NoRoom& lack) {
  last_failure = {};
  fmt::format_to(last_failure.message.data(),
                 "the result needs room for {}, but the capacity is {}", lack.needed,
                 lack.capacity);
  return VOLERY_NO_ROOM;
}

class HostJobs final : public Jobs {
 public:
  explicit HostJobs(const volery_options& options) : options_(options) {}

  int threads() const override { return static_cast<int>(options_.threads); }

  void for_each(std::size_t count, Task task, void* context) override {
    options_.for_each(options_.jobs, count, task, context);
  }

 private:
  volery_options options_;
};

}  // namespace

volery_status call(FunctionRef<void()> body) noexcept {
  try {
    body();
    return VOLERY_OK;
  } catch (const Error& error) {
    return report(error);
  } catch (const NoRoom& lack) {
    return report(lack);
  } catch (const OutOfMemory& lack) {
    return report(VOLERY_OUT_OF_MEMORY, lack.what());
  } catch (const std::bad_alloc&) {
    return report(VOLERY_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return report(VOLERY_FAILURE, error.what());
  } catch (...) {
    return report(VOLERY_FAILURE, "the host's job system threw an exception");
  }
}

bool has_room(const void* out, std::size_t capacity, std::size_t needed, std::size_t* count) {
  give(count, needed);
  if (out && needed > capacity) throw NoRoom{needed, capacity};
  return out != nullptr;
}

void give_text(std::string_view result, char* out, std::size_t capacity, std::size_t* count) {
  if (has_room(out, capacity, result.size() + 1, count))
    *std::copy(result.begin(), result.end(), out) = '\0';
}

std::string lines(const std::vector<std::string>& texts) {
  std::string all;
  for (const std::string& line : texts) all.append(line).push_back('\n');
  return all;
}

void check_struct_size(std::size_t size, std::string_view name) {
  constexpr std::size_t kLargestStruct = 4096;
  if (size < sizeof(std::size_t) || size > kLargestStruct || size % 4 != 0)
    fail("the size of {0} is given as {1}; it must be sizeof({0})", name, size);
}

void check_unknown_fields(const void* given, std::size_t known, std::size_t size,
                          std::string_view name) {
  for (std::size_t i = known; i < size; ++i)
    if (static_cast<const char*>(given)[i] != 0)
      fail("{} has a field set that Volery {} doesn't know", name, version());
}

Options options_of(const volery_options* options) {
  if (!options) return {};
  const auto given = take_struct(options, "volery_options");
  if (given.threads > kMaxThreads)
    fail("threads must be at most {}, not {}", kMaxThreads, given.threads);
  if (given.for_each && given.threads == 0)
    fail("with for_each, threads must say how many tasks can run at once");
  return {static_cast<int>(given.threads), given.simd ? given.simd : "auto",
          given.for_each ? std::make_shared<HostJobs>(given) : nullptr};
}

Value value_of(const char* path, const char* value) {
  return parse_value(parse_key(text(path, "the path")), text(value, "the value"));
}

Value value_of(const double* numbers, std::size_t count) {
  if (count < 1 || count > 3) fail("a value has 1, 2 or 3 numbers, not {}", count);
  const std::span<const double> given = array(numbers, count, "numbers");
  return count == 1 ? Value(given[0]) : Value(Value::List(given.begin(), given.end()));
}

}  // namespace volery::c

const char* volery_message() { return volery::c::last_failure.message.data(); }

volery_status volery_error_details(volery_error* error) {
  namespace c = volery::c;
  return c::call([&] {
    const c::Failure& last = c::last_failure;
    c::give_struct(volery_error{0, last.code.data(), last.path.data(), last.file.data(), last.line},
                   error, "volery_error");
  });
}

// The view is of a string literal, which ends in a zero.
const char* volery_version() { return volery::version().data(); }

volery_status volery_simd_targets(char* out, size_t capacity, size_t* count) {
  namespace c = volery::c;
  return c::call([&] { c::give_text(c::lines(volery::simd_targets()), out, capacity, count); });
}

volery_status volery_gpu_devices(char* out, size_t capacity, size_t* count) {
  namespace c = volery::c;
  return c::call([&] { c::give_text(c::lines(volery::gpu_devices()), out, capacity, count); });
}
