#include "io/checkpoint/file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/errors.hpp"
#include "io/checkpoint/bytes.hpp"
#include "io/paths.hpp"
#include "volery/scene.hpp"

namespace volery {
namespace {

/// Adds up to `more` bytes, and returns whether there were that many.
bool read_more(std::istream& in, std::size_t more, std::vector<std::byte>& bytes) {
  const std::size_t before = bytes.size();
  bytes.resize(before + more);
  in.read(reinterpret_cast<char*>(bytes.data() + before), static_cast<std::streamsize>(more));
  if (in.bad()) throw std::system_error(errno, std::generic_category(), "can't read a checkpoint");
  bytes.resize(before + static_cast<std::size_t>(in.gcount()));
  return bytes.size() == before + more;
}

}  // namespace

bool is_checkpoint(const std::filesystem::path& file) {
  if (extension_of(file) == ".volery") return true;
  // A look into a pipe would take its first bytes away from the reader that comes next.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return false;
  std::ifstream in(file, std::ios::binary);
  std::vector<std::byte> start;
  read_more(in, kCheckpointHeadBytes, start);
  return has_checkpoint_signature(start);
}

std::vector<std::byte> read_checkpoint_file(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored))
    fail_with({.code = ErrorCode::kUnreadableFile}, "it is a folder");
  std::ifstream in(file, std::ios::binary);
  if (!in)
    fail_with({.code = ErrorCode::kUnreadableFile}, "{}", std::generic_category().message(errno));
  std::vector<std::byte> bytes;
  bool more = read_more(in, kCheckpointHeadBytes, bytes);
  const std::uint64_t size = stated_size(bytes);
  // Memory follows what is there, not what is stated. One byte more shows a file that is too long.
  std::error_code no_size;
  const std::uint64_t there = std::filesystem::file_size(file, no_size);
  if (!no_size && there == size && size < bytes.max_size())
    bytes.reserve(static_cast<std::size_t>(size) + 1);
  while (more && bytes.size() <= size) {
    const auto missing = std::min<std::uint64_t>(size - bytes.size(), bytes.size() + (1 << 16));
    more = read_more(in, static_cast<std::size_t>(missing) + 1, bytes);
  }
  return bytes;
}

}  // namespace volery
