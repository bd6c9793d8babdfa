// The envelope of a checkpoint, and the little-endian numbers within it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/function_ref.hpp"

namespace volery {

/// The version that is written, and the highest that is read.
inline constexpr std::uint32_t kCheckpointVersion = 3;

/// The signature, the version and the size.
inline constexpr std::size_t kCheckpointHeadBytes = 20;

bool has_checkpoint_signature(std::span<const std::byte> start);

/// The whole size that a checkpoint's start states. Another kind of file is an `Error`.
std::uint64_t stated_size(std::span<const std::byte> start);

/// The CRC-32 of zlib and PNG. `before` is that of the bytes that came earlier.
std::uint32_t crc32_of(std::span<const std::byte> bytes, std::uint32_t before = 0);

/// Turns this machine's numbers of `width` bytes into little-endian ones, or back.
inline void order_bytes([[maybe_unused]] std::span<std::byte> bytes,
                        [[maybe_unused]] std::size_t width) {
  if constexpr (std::endian::native != std::endian::little)
    for (std::size_t i = 0; i < bytes.size(); i += width)
      std::reverse(bytes.data() + i, bytes.data() + i + width);
}

/// Passes a checkpoint on piece by piece, so that writing one takes next to no memory.
class CheckpointWriter {
 public:
  /// Puts all that stands between the head and the checksum. The head states the size, so it is
  /// called twice: first only to be counted.
  using Contents = FunctionRef<void(CheckpointWriter&)>;
  using Sink = FunctionRef<void(std::span<const std::byte>)>;

  static std::uint64_t size_of(Contents contents);
  static void write(Contents contents, Sink sink);
  /// The CRC-32 of the contents alone, which are put only once.
  static std::uint32_t checksum_of(Contents contents);
  static std::vector<std::byte> bytes_of(Contents contents);

  /// Whether only the sizes of what is put matter, so that the data may be null.
  bool counting() const { return sink_ == nullptr; }

  template <class T>
  void put(std::type_identity_t<T> number) {
    append(&number, sizeof number, sizeof number);
  }

  /// Entries that are made of 32-bit numbers, without their count.
  template <class T>
  void put_array(const T* entries, std::size_t count) {
    append(entries, count * sizeof(T), sizeof(std::uint32_t));
  }
  template <class T>
  void put_array(const std::vector<T>& entries) {
    put_array(entries.data(), entries.size());
  }

  void put_count(std::size_t count);
  void put_text(std::string_view text);

 private:
  explicit CheckpointWriter(const Sink* sink) : sink_(sink) {}

  static void write(Contents contents, std::uint64_t size, Sink sink);
  void append(const void* data, std::size_t size, std::size_t width);
  void flush();

  const Sink* sink_;
  std::vector<std::byte> waiting_;
  std::uint64_t size_ = 0;
  std::uint32_t crc_ = 0;
};

/// Reading past the end is an `Error`, and comes before any allocation for what isn't there.
class CheckpointReader {
 public:
  /// Checks the signature, the version, the size and the checksum.
  explicit CheckpointReader(std::span<const std::byte> checkpoint);

  std::uint32_t version() const { return version_; }
  bool at_end() const { return rest_.empty(); }

  template <class T>
  T get() {
    T number{};
    extract(&number, sizeof number, sizeof number);
    return number;
  }

  template <class T>
  std::vector<T> get_array(std::size_t count) {
    need(count, sizeof(T));
    std::vector<T> entries(count);
    get_array(entries.data(), count);
    return entries;
  }
  template <class T>
  void get_array(T* entries, std::size_t count) {
    extract(entries, count * sizeof(T), sizeof(std::uint32_t));
  }

  /// Throws unless `count` entries of `size` bytes are left.
  void need(std::size_t count, std::size_t size) const;

  std::uint32_t get_count() { return get<std::uint32_t>(); }
  bool get_flag();
  std::string get_text();

 private:
  void extract(void* data, std::size_t size, std::size_t width);

  std::span<const std::byte> rest_;
  std::uint32_t version_;
};

}  // namespace volery
