#include "io/gltf/gltf_document.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "animation/meshoptimizer.hpp"
#include "base/text.hpp"
#include "io/gltf/data_uri.hpp"
#include "io/paths.hpp"
#include "io/text_file.hpp"

namespace volery {
namespace {

bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

[[noreturn]] void refuse_parse(cgltf_result result) {
  switch (result) {
    case cgltf_result_out_of_memory: throw std::bad_alloc();
    case cgltf_result_data_too_short: fail("it is cut short");
    case cgltf_result_legacy_gltf: fail("it is glTF 1, and Volery reads glTF 2");
    case cgltf_result_invalid_gltf:
      fail(
          "it isn't sound glTF: a field has the wrong type, an index names something that is "
          "missing, or its nodes have two parents or form a circle");
    default: fail("it isn't glTF 2, or its JSON is damaged or cut short");
  }
}

/// Refuses the extensions that change how geometry is stored. All others can be ignored, and so can
/// compression where it is optional, since the file then has plain geometry too.
void check_extensions(const cgltf_data& data) {
  const auto refuse = [](std::span<char* const> names, std::string_view name,
                         std::string_view what) {
    if (std::find(names.begin(), names.end(), name) != names.end())
      fail("it uses {}, which Volery can't read; export it without {}", name, what);
  };
  const auto required = gltf_list(data.extensions_required, data.extensions_required_count);
  refuse(required, "KHR_draco_mesh_compression", "Draco compression");
  refuse(required, "KHR_meshopt_compression", "compression, or with EXT_meshopt_compression");
  refuse(gltf_list(data.extensions_used, data.extensions_used_count), "EXT_mesh_gpu_instancing",
         "GPU instances");
}

/// Returns the bytes of `count` elements of `size` bytes, which start `stride` apart.
std::string_view elements_in(std::string_view bytes, std::uint64_t offset, std::uint64_t count,
                             std::uint64_t stride, std::uint64_t size, std::string_view what) {
  if (count == 0) return {};
  if (offset > bytes.size() || size > bytes.size() - offset ||
      (stride > 0 && count - 1 > (bytes.size() - offset - size) / stride))
    fail("its {} reach past the end of their buffer", what);
  return bytes.substr(static_cast<std::size_t>(offset),
                      static_cast<std::size_t>((count - 1) * stride + size));
}

template <class T>
double component_as(const char* bytes, bool normalized) {
  T stored;
  std::memcpy(&stored, bytes, sizeof stored);
  const auto number = static_cast<double>(stored);
  return normalized ? std::max(number / std::numeric_limits<T>::max(), -1.0) : number;
}

double component_at(const char* bytes, cgltf_component_type type, bool normalized) {
  switch (type) {
    case cgltf_component_type_r_8: return component_as<std::int8_t>(bytes, normalized);
    case cgltf_component_type_r_8u: return component_as<std::uint8_t>(bytes, normalized);
    case cgltf_component_type_r_16: return component_as<std::int16_t>(bytes, normalized);
    case cgltf_component_type_r_16u: return component_as<std::uint16_t>(bytes, normalized);
    case cgltf_component_type_r_32u: return component_as<std::uint32_t>(bytes, normalized);
    default: return component_as<float>(bytes, false);
  }
}

bool is_unsigned(cgltf_component_type type) {
  return type == cgltf_component_type_r_8u || type == cgltf_component_type_r_16u ||
         type == cgltf_component_type_r_32u;
}

/// meshoptimizer's decoders only assert these conditions.
bool can_decompress(const cgltf_meshopt_compression& packed) {
  const cgltf_size stride = packed.stride;
  if (packed.mode != cgltf_meshopt_compression_mode_attributes)
    return (stride == 2 || stride == 4) && packed.filter == cgltf_meshopt_compression_filter_none &&
           (packed.mode == cgltf_meshopt_compression_mode_indices ||
            (packed.mode == cgltf_meshopt_compression_mode_triangles && packed.count % 3 == 0));
  if (packed.filter == cgltf_meshopt_compression_filter_octahedral)
    return stride == 4 || stride == 8;
  if (packed.filter == cgltf_meshopt_compression_filter_quaternion) return stride == 8;
  return stride > 0 && stride <= 256 && stride % 4 == 0;
}

}  // namespace

std::string gltf_name(const char* escaped) {
  std::string name = escaped ? escaped : "";
  name.resize(cgltf_decode_string(name.data()));
  name = name.c_str();  // NOLINT(readability-redundant-string-cstr): a null character ends it.
  if (!is_utf8(name)) fail("the name {} isn't UTF-8", excerpt(name));
  return name;
}

GltfDocument::GltfDocument(std::string bytes, std::optional<std::filesystem::path> folder,
                           std::uint64_t max_bytes)
    : bytes_(std::move(bytes)),
      folder_(std::move(folder)),
      max_bytes_(max_bytes),
      read_bytes_(bytes_.size()) {
  if (read_bytes_ >= max_bytes_)
    fail("it must be smaller than {}", size_text(static_cast<double>(max_bytes_)));
  if (!is_glb(bytes_)) bytes_ = read_text(LineReader("line", bytes_), 3 * bytes_.size() + 1);
  const cgltf_options options{};
  cgltf_data* parsed = nullptr;
  if (const cgltf_result result = cgltf_parse(&options, bytes_.data(), bytes_.size(), &parsed);
      result != cgltf_result_success)
    refuse_parse(result);
  data_.reset(parsed);
  if (!parsed->asset.version) fail("it is JSON, but not glTF: it has no asset.version");
  if (!std::string_view(parsed->asset.version).starts_with("2."))
    fail("it is glTF {}, and Volery reads glTF 2", excerpt(parsed->asset.version));
  check_extensions(*parsed);
}

void GltfDocument::reserve_unpacked(double bytes) {
  if (bytes >= static_cast<double>(max_bytes_ - unpacked_bytes_))
    fail("its meshes and clips unpack to more than {}", size_text(static_cast<double>(max_bytes_)));
  unpacked_bytes_ += static_cast<std::uint64_t>(bytes);
}

std::string_view GltfDocument::bytes_at(const char* uri) {
  if (const auto known = by_uri_.find(uri); known != by_uri_.end()) return known->second;
  std::string name = gltf_name(uri);
  if (name.starts_with("data:")) return by_uri_.emplace(uri, from_data_uri(name)).first->second;
  name.resize(cgltf_decode_uri(name.data()));
  if (!is_utf8(name) || name.find('\0') != std::string::npos)
    fail("the URI {} names no file", excerpt(uri));
  if (!folder_)
    fail("it needs the file {}, but a model from memory must hold all its parts, as a .glb does",
         excerpt(name));
  // Some exporters on Windows write backslashes.
  std::replace(name.begin(), name.end(), '\\', '/');
  std::ifstream in = open_input(*folder_ / path_from_utf8(name));
  try {
    std::string bytes = read_bytes(std::move(in), max_bytes_ - read_bytes_);
    read_bytes_ += bytes.size();
    return by_uri_.emplace(uri, std::move(bytes)).first->second;
  } catch (const Error& error) {
    fail("{}: {}", excerpt(name), error.what());
  }
}

std::string_view GltfDocument::bytes_of(const cgltf_buffer& buffer) {
  if (!buffer.uri && (&buffer != data_->buffers || !data_->bin))
    fail("one of its buffers has no data");
  const std::string_view bytes =
      buffer.uri ? bytes_at(buffer.uri)
                 : std::string_view(static_cast<const char*>(data_->bin), data_->bin_size);
  if (bytes.size() < buffer.size)
    fail("its buffer {} is cut short: it has {} of {} bytes",
         buffer.uri ? excerpt(buffer.uri) : "0", bytes.size(), buffer.size);
  return bytes;
}

std::string GltfDocument::decompress(const cgltf_meshopt_compression& packed) {
  if (!can_decompress(packed)) fail("its meshopt compression has a stride that its mode rules out");
  reserve_unpacked(static_cast<double>(packed.count) * static_cast<double>(packed.stride));
  const std::string_view source =
      elements_in(bytes_of(*packed.buffer), packed.offset, 1, 0, packed.size, "compressed meshes");
  // The filters work on whole numbers, which need an aligned buffer.
  std::vector<std::uint32_t> words(packed.count * packed.stride / 4 + 1);
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
      meshopt_decodeVertexBuffer;
  if (packed.mode == cgltf_meshopt_compression_mode_triangles) decode = meshopt_decodeIndexBuffer;
  if (packed.mode == cgltf_meshopt_compression_mode_indices) decode = meshopt_decodeIndexSequence;
  if (decode(words.data(), packed.count, packed.stride,
             reinterpret_cast<const unsigned char*>(source.data()), source.size()) != 0)
    fail("its meshopt compression is damaged");
  if (packed.filter == cgltf_meshopt_compression_filter_octahedral)
    meshopt_decodeFilterOct(words.data(), packed.count, packed.stride);
  if (packed.filter == cgltf_meshopt_compression_filter_quaternion)
    meshopt_decodeFilterQuat(words.data(), packed.count, packed.stride);
  if (packed.filter == cgltf_meshopt_compression_filter_exponential)
    meshopt_decodeFilterExp(words.data(), packed.count, packed.stride);
  return {reinterpret_cast<const char*>(words.data()), packed.count * packed.stride};
}

std::string_view GltfDocument::bytes_of(const cgltf_buffer_view& view) {
  if (!view.has_meshopt_compression)
    return elements_in(bytes_of(*view.buffer), view.offset, 1, 0, view.size, "buffer views");
  if (!decompressed_.contains(&view))
    decompressed_.emplace(&view, decompress(view.meshopt_compression));
  return decompressed_.at(&view);
}

std::string_view GltfDocument::bytes_of(const cgltf_image& image) {
  if (image.buffer_view) return bytes_of(*image.buffer_view);
  return image.uri ? bytes_at(image.uri) : std::string_view();
}

template <class T>
std::vector<T> GltfDocument::unpack(const cgltf_accessor& accessor, std::size_t width,
                                    std::string_view what) {
  const cgltf_component_type type = accessor.component_type;
  const std::size_t size = cgltf_component_size(type);
  if (cgltf_num_components(accessor.type) != width || size == 0 ||
      (std::is_integral_v<T> && !is_unsigned(type)))
    fail("its {} aren't {} {} each", what, width,
         std::is_integral_v<T> ? "unsigned integers" : "numbers");
  reserve_unpacked(static_cast<double>(accessor.count) * static_cast<double>(width * sizeof(T)));
  const std::string_view dense =
      accessor.buffer_view ? elements_in(bytes_of(*accessor.buffer_view), accessor.offset,
                                         accessor.count, accessor.stride, width * size, what)
                           : std::string_view();
  std::vector<T> numbers(accessor.count * width);
  const auto read_element = [&](const char* bytes, std::size_t element) {
    for (std::size_t k = 0; k < width; ++k) {
      const double number = component_at(bytes + k * size, type, accessor.normalized != 0);
      if (!std::isfinite(number)) fail("one of its {} is {}", what, number);
      numbers[element * width + k] = static_cast<T>(number);
    }
  };
  for (std::size_t i = 0; !dense.empty() && i < accessor.count; ++i)
    read_element(&dense[i * accessor.stride], i);
  if (!accessor.is_sparse) return numbers;

  const cgltf_accessor_sparse& sparse = accessor.sparse;
  if (!is_unsigned(sparse.indices_component_type) || sparse.count > accessor.count)
    fail("its sparse {} have too many indices, or indices that aren't unsigned integers", what);
  const std::size_t index_size = cgltf_component_size(sparse.indices_component_type);
  const std::string_view indices =
      elements_in(bytes_of(*sparse.indices_buffer_view), sparse.indices_byte_offset, sparse.count,
                  index_size, index_size, what);
  const std::string_view values =
      elements_in(bytes_of(*sparse.values_buffer_view), sparse.values_byte_offset, sparse.count,
                  width * size, width * size, what);
  for (std::size_t i = 0; i < sparse.count; ++i) {
    const double element =
        component_at(&indices[i * index_size], sparse.indices_component_type, false);
    if (element >= static_cast<double>(accessor.count))
      fail("its sparse {} set element {}, but there are {}, counted from 0", what, element,
           accessor.count);
    read_element(&values[i * width * size], static_cast<std::size_t>(element));
  }
  return numbers;
}

std::vector<float> GltfDocument::floats(const cgltf_accessor& accessor, std::size_t width,
                                        std::string_view what) {
  return unpack<float>(accessor, width, what);
}

std::vector<std::uint32_t> GltfDocument::integers(const cgltf_accessor& accessor, std::size_t width,
                                                  std::string_view what) {
  return unpack<std::uint32_t>(accessor, width, what);
}

std::string GltfDocument::self_contained() const {
  std::string json(data_->json, data_->json_size);
  for (const auto& [uri, bytes] : by_uri_) {
    if (uri.starts_with("data:")) continue;
    const std::string quoted = fmt::format("\"{}\"", uri);
    for (std::size_t at = json.find(quoted); at != std::string::npos;
         at = json.find(quoted, at + 1))
      if (std::string_view(json)
              .substr(0, json.find_last_not_of(": \t\r\n", at - 1) + 1)
              .ends_with("\"uri\""))
        json.replace(at + 1, uri.size(), to_data_uri("application/octet-stream", bytes));
  }
  if (!is_glb(bytes_)) return json;
  // A GLB's header holds its whole size at byte 8, and the size of its JSON at byte 12.
  constexpr std::size_t kHeaderBytes = 20;
  json.resize((json.size() + 3) / 4 * 4, ' ');
  std::string glb = std::string(bytes_).replace(kHeaderBytes, data_->json_size, json);
  const std::array sizes{static_cast<std::uint32_t>(glb.size()),
                         static_cast<std::uint32_t>(json.size())};
  std::memcpy(&glb[8], sizes.data(), sizeof sizes);
  return glb;
}

}  // namespace volery
