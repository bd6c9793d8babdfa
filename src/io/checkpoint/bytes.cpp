#include "io/checkpoint/bytes.hpp"

#include <array>

#include "base/text.hpp"

namespace volery {
namespace {

/// As in PNG, the first and last bytes show when a file has been through a conversion of text.
constexpr std::string_view kSignature = "\x89VOLERY\n";
constexpr std::size_t kVersionAt = 8, kSizeAt = 12;
constexpr std::size_t kChecksumBytes = 4;

template <class T>
T number_at(std::span<const std::byte> bytes, std::size_t at) {
  T number = 0;
  for (std::size_t i = 0; i < sizeof(T); ++i) number |= std::to_integer<T>(bytes[at + i]) << 8 * i;
  return number;
}

/// Table `i` holds the remainder of each byte that has `i` zero bytes after it.
constexpr std::size_t kCrcStride = 16;
using CrcTables = std::array<std::array<std::uint32_t, 256>, kCrcStride>;

CrcTables make_crc_tables() {
  CrcTables tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xedb88320 : 0);
      table[byte] = crc;
    }
  }
  return tables;
}

}  // namespace

std::uint32_t crc32_of(std::span<const std::byte> bytes, std::uint32_t before) {
  static const CrcTables tables = make_crc_tables();
  std::uint32_t crc = ~before;
  for (; bytes.size() >= kCrcStride; bytes = bytes.subspan(kCrcStride)) {
    std::uint32_t next = 0;
    // The bytes that don't wait for the last round's result go first.
    for (std::size_t i = kCrcStride; i-- > 0;) {
      const std::uint32_t carried = i < 4 ? crc >> 8 * i & 0xff : 0;
      next ^= tables[kCrcStride - 1 - i][std::to_integer<std::uint32_t>(bytes[i]) ^ carried];
    }
    crc = next;
  }
  for (const std::byte byte : bytes)
    crc = crc >> 8 ^ tables[0][(crc ^ std::to_integer<std::uint32_t>(byte)) & 0xff];
  return ~crc;
}

bool has_checkpoint_signature(std::span<const std::byte> start) {
  return start.size() >= kSignature.size() &&
         std::memcmp(start.data(), kSignature.data(), kSignature.size()) == 0;
}

std::uint64_t stated_size(std::span<const std::byte> start) {
  if (start.empty()) fail("the checkpoint is empty");
  if (!has_checkpoint_signature(start)) fail("this is not a Volery checkpoint");
  if (start.size() < kCheckpointHeadBytes) fail("the checkpoint is cut short");
  const auto version = number_at<std::uint32_t>(start, kVersionAt);
  if (version > kCheckpointVersion)
    fail("this checkpoint was written by a newer Volery (version {}; this one reads up to {})",
         version, kCheckpointVersion);
  const auto size = number_at<std::uint64_t>(start, kSizeAt);
  if (version == 0 || size < kCheckpointHeadBytes + kChecksumBytes)
    fail("the checkpoint is damaged: its header is impossible");
  return size;
}

std::uint64_t CheckpointWriter::size_of(Contents contents) {
  CheckpointWriter counter(nullptr);
  contents(counter);
  return kCheckpointHeadBytes + counter.size_ + kChecksumBytes;
}

void CheckpointWriter::write(Contents contents, Sink sink) {
  write(contents, size_of(contents), sink);
}

std::uint32_t CheckpointWriter::checksum_of(Contents contents) {
  const auto discard = [](std::span<const std::byte> /*piece*/) {};
  const Sink sink = discard;
  CheckpointWriter out(&sink);
  contents(out);
  out.flush();
  return out.crc_;
}

std::vector<std::byte> CheckpointWriter::bytes_of(Contents contents) {
  const std::uint64_t size = size_of(contents);
  std::vector<std::byte> bytes;
  bytes.reserve(static_cast<std::size_t>(size));
  write(contents, size, [&](std::span<const std::byte> piece) {
    bytes.insert(bytes.end(), piece.begin(), piece.end());
  });
  return bytes;
}

void CheckpointWriter::write(Contents contents, std::uint64_t size, Sink sink) {
  CheckpointWriter out(&sink);
  out.append(kSignature.data(), kSignature.size(), 1);
  out.put<std::uint32_t>(kCheckpointVersion);
  out.put<std::uint64_t>(size);
  contents(out);
  out.flush();
  out.put<std::uint32_t>(out.crc_);
  out.flush();
}

void CheckpointWriter::append(const void* data, std::size_t size, std::size_t width) {
  constexpr std::size_t kPiece = std::size_t{1} << 16;  // a multiple of every width
  size_ += size;
  if (counting()) return;
  for (std::size_t done = 0; done < size; done += kPiece) {
    const std::span piece(static_cast<const std::byte*>(data) + done,
                          std::min(size - done, kPiece));
    waiting_.insert(waiting_.end(), piece.begin(), piece.end());
    order_bytes(std::span(waiting_).last(piece.size()), width);
    if (waiting_.size() >= kPiece) flush();
  }
}

void CheckpointWriter::flush() {
  crc_ = crc32_of(waiting_, crc_);
  (*sink_)(waiting_);
  waiting_.clear();
}

void CheckpointWriter::put_count(std::size_t count) {
  if (std::uint64_t{count} > UINT32_MAX) fail("a checkpoint can't hold {} of anything", count);
  put<std::uint32_t>(static_cast<std::uint32_t>(count));
}

void CheckpointWriter::put_text(std::string_view text) {
  put_count(text.size());
  append(text.data(), text.size(), 1);
}

CheckpointReader::CheckpointReader(std::span<const std::byte> checkpoint) {
  const std::uint64_t size = stated_size(checkpoint);
  if (checkpoint.size() < size)
    fail("the checkpoint is cut short: it has {} of its {} bytes", checkpoint.size(), size);
  if (checkpoint.size() > size)
    fail("the checkpoint is damaged: it goes on past its {} bytes", size);
  const std::span<const std::byte> summed = checkpoint.first(checkpoint.size() - kChecksumBytes);
  if (crc32_of(summed) != number_at<std::uint32_t>(checkpoint, summed.size()))
    fail("the checkpoint is damaged: its checksum doesn't match");
  version_ = number_at<std::uint32_t>(checkpoint, kVersionAt);
  rest_ = summed.subspan(kCheckpointHeadBytes);
}

void CheckpointReader::need(std::size_t count, std::size_t size) const {
  if (count > rest_.size() / size) fail("it lists more than it holds");
}

void CheckpointReader::extract(void* data, std::size_t size, std::size_t width) {
  need(size, 1);
  std::copy_n(rest_.data(), size, static_cast<std::byte*>(data));
  order_bytes({static_cast<std::byte*>(data), size}, width);
  rest_ = rest_.subspan(size);
}

bool CheckpointReader::get_flag() {
  const auto flag = get<std::uint8_t>();
  if (flag > 1) fail("a flag is {}", flag);
  return flag == 1;
}

std::string CheckpointReader::get_text() {
  const std::size_t size = get_count();
  need(size, 1);
  std::string text(size, ' ');
  extract(text.data(), size, 1);
  return text;
}

}  // namespace volery
