#include "export/open_export.hpp"

#include "export/figures.hpp"

namespace volery {

std::unique_ptr<Export> open_export(const std::filesystem::path& file, std::string_view format,
                                    const World& world, Convention convention,
                                    std::uint64_t frames) {
  ExportOptions options{convention, {}, frames};
  if (format == ".xyz") return open_xyz_writer(file, world, options);
  if (format == ".npy") return open_npy_writer(file, world, options);
  options.figures = figures_of(world, world.dimensions() == 2 && !convention.ground);
  if (format == ".usda") return open_usd_writer(file, world, options);
  options.convention.z_up = false;
  return open_gltf_writer(file, world, options);
}

}  // namespace volery
