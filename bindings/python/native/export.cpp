#include "base/errors.hpp"
#include "export/open_export.hpp"
#include "shared_world.hpp"

namespace volery::python {

void bind_export(nb::module_& module) {
  const auto open = []([[maybe_unused]] SharedWorld& shared, const std::filesystem::path& file,
                       [[maybe_unused]] std::string_view extension, [[maybe_unused]] bool z_up,
                       [[maybe_unused]] bool ground) -> Export* {
#ifdef VOLERY_WITH_EXPORTS
    Convention convention;
    convention.z_up = z_up;
    convention.ground = ground;
    return shared.use(
        [&](World& world) { return open_export(file, extension, world, convention, 0).release(); });
#else
    fail_with(
        {ErrorCode::kUnsupported},
        "can't write {}: this package was built without GLM or nlohmann-json, which exports need",
        file.string());
#endif
  };
  nb::class_<Export>(module, "Export")
      .def_static("open", open, nb::rv_policy::take_ownership)
      .def("write_at",
           [](Export& self, SharedWorld& shared, double time) {
             shared.use([&](World& world) { self.write_at(world, time); });
           })
      .def("finish", [](Export& self) { self.finish(); });
}

}  // namespace volery::python
