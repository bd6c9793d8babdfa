// A parsed glTF or GLB, and the bytes that it refers to. cgltf checks the indices that link its
// objects. Every offset, size and count is checked here, when it is used.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/gltf/cgltf.hpp"

namespace volery {

/// Decodes a name from the JSON. A missing one is empty.
std::string gltf_name(const char* escaped);

template <class T>
std::span<const T> gltf_list(const T* first, cgltf_size count) {
  return {first, count};
}

class GltfDocument {
 public:
  /// Other files are sought in `folder`, and are refused without one. All of them together must be
  /// smaller than `max_bytes`, and so must all that is unpacked from them.
  GltfDocument(std::string bytes, std::optional<std::filesystem::path> folder,
               std::uint64_t max_bytes);
  GltfDocument(const GltfDocument&) = delete;
  GltfDocument& operator=(const GltfDocument&) = delete;

  const cgltf_data& data() const { return *data_; }

  // These unpack an accessor whose elements have `width` numbers. `what` is a plural for messages.
  std::vector<float> floats(const cgltf_accessor& accessor, std::size_t width,
                            std::string_view what);
  std::vector<std::uint32_t> integers(const cgltf_accessor& accessor, std::size_t width,
                                      std::string_view what);

  std::string_view bytes_of(const cgltf_image& image);

  /// Returns the document with the files that have been read so far embedded in it.
  std::string self_contained() const;

 private:
  template <class T>
  std::vector<T> unpack(const cgltf_accessor& accessor, std::size_t width, std::string_view what);
  void reserve_unpacked(double bytes);
  std::string_view bytes_at(const char* uri);
  std::string_view bytes_of(const cgltf_buffer& buffer);
  std::string_view bytes_of(const cgltf_buffer_view& view);
  std::string decompress(const cgltf_meshopt_compression& packed);

  std::string bytes_;
  std::optional<std::filesystem::path> folder_;
  std::uint64_t max_bytes_, read_bytes_, unpacked_bytes_ = 0;
  std::unique_ptr<cgltf_data, void (*)(cgltf_data*)> data_{nullptr, cgltf_free};
  std::map<std::string_view, std::string> by_uri_;  ///< The URIs are as the JSON has them.
  std::map<const cgltf_buffer_view*, std::string> decompressed_;
};

}  // namespace volery
