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

namespace volery {

/// The version that is written, and the highest that is read.
inline constexpr std::uint32_t kCheckpointVersion = 1;

/// The signature, the version and the size.
inline constexpr std::size_t kCheckpointHeadBytes = 20;

bool has_checkpoint_signature(std::span<const std::byte> start);

/// The whole size that a checkpoint's start states. Another kind of file is an `Error`.
std::uint64_t stated_size(std::span<const std::byte> start);

/// The CRC-32 of zlib and PNG.
std::uint32_t crc32_of(std::span<const std::byte> bytes);

/// Turns this machine's numbers of `width` bytes into little-endian ones, or back.
inline void order_bytes([[maybe_unused]] std::span<std::byte> bytes,
                        [[maybe_unused]] std::size_t width) {
  if constexpr (std::endian::native != std::endian::little)
    for (std::size_t i = 0; i < bytes.size(); i += width)
      std::reverse(bytes.data() + i, bytes.data() + i + width);
}

class CheckpointWriter {
 public:
  CheckpointWriter();

  /// Makes room for this much more, and for the checksum.
  void reserve(std::size_t more) { bytes_.reserve(bytes_.size() + more + sizeof(std::uint32_t)); }

  template <class T>
  void put(std::type_identity_t<T> number) {
    append(&number, sizeof number, sizeof number);
  }

  /// Entries that are made of 32-bit numbers, without their count.
  template <class T>
  void put_array(const std::vector<T>& entries) {
    append(entries.data(), entries.size() * sizeof(T), sizeof(std::uint32_t));
  }

  void put_count(std::size_t count);
  void put_text(std::string_view text);

  /// Fills in the size and adds the checksum.
  std::vector<std::byte> finish() &&;

 private:
  void append(const void* data, std::size_t size, std::size_t width);

  std::vector<std::byte> bytes_;
};

/// Reading past the end is an `Error`, and comes before any allocation for what isn't there.
class CheckpointReader {
 public:
  /// Checks the signature, the version, the size and the checksum.
  explicit CheckpointReader(std::span<const std::byte> checkpoint);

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
    extract(entries.data(), count * sizeof(T), sizeof(std::uint32_t));
    return entries;
  }

  std::uint32_t get_count() { return get<std::uint32_t>(); }
  bool get_flag();
  std::string get_text();

 private:
  void need(std::size_t count, std::size_t size) const;
  void extract(void* data, std::size_t size, std::size_t width);

  std::span<const std::byte> rest_;
};

}  // namespace volery
