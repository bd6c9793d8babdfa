#include "io/output_file.hpp"

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "base/text.hpp"
#include "io/paths.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

namespace volery {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;
constexpr int kMaxTemporaries = 10'000;

std::FILE* open_file(const fs::path& file, const char* mode) {
#ifdef _WIN32
  return _wfopen(file.c_str(), fs::path(mode).c_str());
#else
  return std::fopen(file.c_str(), mode);
#endif
}

/// Fails with EEXIST if there is such a file.
std::FILE* create_file(const fs::path& file) {
#ifdef _WIN32
  // MinGW's C library refuses the "x" of `fopen`.
  const int made = _wopen(file.c_str(), _O_CREAT | _O_EXCL | _O_RDWR | _O_BINARY | _O_NOINHERIT,
                          _S_IREAD | _S_IWRITE);
  return made < 0 ? nullptr : _fdopen(made, "w+b");
#else
  return open_file(file, "w+bx");
#endif
}

/// The regular file, present or not, that a name leads to. None for anything else, and for a file
/// that is already open under a name such as /dev/stdout.
std::optional<fs::path> replaceable_target(fs::path file) {
  std::error_code unknown;
  const fs::file_type type = fs::status(file, unknown).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) return {};
  for (int links = 0; links < kMaxLinks; ++links) {
    const std::string text = path_to_utf8(file);
    if (text.starts_with("/dev/fd/") || text.starts_with("/proc/")) return {};
    if (!fs::is_symlink(file, unknown)) break;
    file = file.parent_path() / fs::read_symlink(file);
  }
  return file;
}

}  // namespace

OutputFile::OutputFile(const fs::path& file) : name_(path_to_utf8(file)) {
  std::error_code unknown;
  if (file == "-") {
    name_ = "standard output";
    stream_ = stdout;
  } else if (file.empty()) {
    fail("the name of the file to write is empty");
  } else if (fs::is_directory(file, unknown)) {
    fail("can't write {}: it is a folder", name_);
  } else if (std::optional<fs::path> target = replaceable_target(file)) {
    target_ = std::move(*target);
    open_beside_target();
  } else {
    stream_ = open_file(file, "ab");
    if (!stream_) fail_with(errno);
  }
}

OutputFile::OutputFile(std::string name, const fs::path& folder) : name_(std::move(name)) {
  open_temporary(folder);
  // Where an open file can lose its name, not even a kill leaves it behind.
  std::error_code still_named;
  if (fs::remove(temporary_, still_named)) temporary_.clear();
}

// The name is short, since the target's may be as long as a name can be.
void OutputFile::open_temporary(const fs::path& folder) {
  for (int i = 0; !stream_; ++i) {
    temporary_ = folder / fmt::format("volery-{}.part", i);
    stream_ = create_file(temporary_);
    if (!stream_ && (errno != EEXIST || i == kMaxTemporaries)) fail_with(errno);
  }
}

void OutputFile::open_beside_target() {
  std::error_code unknown;
  const fs::path folder = target_.parent_path();
  if (!folder.empty() && !fs::is_directory(folder, unknown))
    fail("can't write {}: there is no folder {}", name_, path_to_utf8(folder));

  const fs::file_status old = fs::status(target_, unknown);
  if (fs::exists(old)) {  // renaming would replace even a read-only file
    std::FILE* probe = open_file(target_, "ab");
    if (!probe) fail_with(errno);
    std::fclose(probe);
  }
  open_temporary(folder);
  if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), unknown);
}

OutputFile::~OutputFile() {
  if (stream_ && stream_ != stdout) std::fclose(stream_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size() ||
      std::fflush(stream_) != 0)
    fail_with(errno);
}

void OutputFile::write_all_of(std::FILE* scratch) {
  std::rewind(scratch);
  std::string piece(std::size_t{1} << 20, '\0');
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), scratch))
    write({piece.data(), size});
  if (std::ferror(scratch) != 0) fail_with(errno);
}

void OutputFile::rewrite_start(std::string_view bytes) {
  if (std::fseek(stream_, 0, SEEK_SET) != 0) fail_with(errno);
  write(bytes);
}

void OutputFile::commit() {
  std::FILE* stream = std::exchange(stream_, nullptr);
  if (stream != stdout && std::fclose(stream) != 0) fail_with(errno);
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) throw std::system_error(error, "can't write " + name_);
  temporary_.clear();
}

void OutputFile::fail_with(int code) const {
  const std::string why = code == EPIPE ? ", whose reader has closed it" : "";
  throw std::system_error(code, std::generic_category(), "can't write " + name_ + why);
}

Spool::Spool(OutputFile& output)
    : output_(output),
      scratch_(output.name_,
               output.in_place() ? fs::temp_directory_path() : output.target_.parent_path()) {}

}  // namespace volery
