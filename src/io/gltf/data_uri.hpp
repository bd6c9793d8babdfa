// URIs that hold a file's bytes in base64.
#pragma once

#include <string>
#include <string_view>

namespace volery {

std::string to_data_uri(std::string_view media_type, std::string_view bytes);

/// Throws if it isn't base64.
std::string from_data_uri(std::string_view uri);

}  // namespace volery
