#include "module.hpp"
#include "volery/baked_model.hpp"
#include "volery/keys.hpp"

namespace volery::python {
namespace {

nb::object object_of(const Value& value) {
  if (value.is_flag()) return nb::cast(value.flag());
  if (value.is_whole()) return nb::cast(value.whole());
  if (value.is_number()) return nb::cast(value.number());
  if (value.is_text()) return nb::cast(value.text());
  nb::list list;
  for (const Value& entry : value.list()) list.append(object_of(entry));
  return list;
}

nb::dict scenes() {
  nb::dict descriptions;
  for (const std::string& name : volery::scenes())
    descriptions[nb::cast(name)] = describe_scene(name);
  return descriptions;
}

/// The fields of a `KeyInfo` in their order.
nb::tuple tuple_of(const KeyInfo& info) {
  return nb::make_tuple(info.path, type_name(info.type), info.meaning, info.unit, info.needs,
                        nb::tuple(nb::cast(info.choices)), info.low, info.high, info.allows_inf,
                        info.usual_low, info.usual_high, info.main,
                        info.default_value ? object_of(*info.default_value) : nb::none(),
                        info.default_text);
}

/// The vertices, parts, images, clips, poses and bounds, as `BakedModel` in Python takes them.
nb::object model_of(const Scene& scene, std::string_view species) {
  const std::shared_ptr<const BakedModel> model = without_gil([&] { return scene.model(species); });
  if (!model) return nb::none();
  nb::list parts, images, clips;
  for (const auto& [material, indices, far_indices] : model->parts)
    parts.append(nb::make_tuple(
        material.name, to_numpy<std::uint32_t>(indices, 3), to_numpy<std::uint32_t>(far_indices, 3),
        to_numpy<float>(std::vector{material.color}), material.image,
        nb::make_tuple(static_cast<int>(material.wrap[0]), static_cast<int>(material.wrap[1])),
        material.nearest, static_cast<int>(material.alpha_mode), material.alpha_cutoff,
        material.double_sided));
  for (const ModelImage& image : model->images)
    images.append(to_numpy<std::uint8_t>(image.pixels, 4 * std::size_t{image.width}));
  for (const ModelClip& clip : model->clips)
    clips.append(nb::make_tuple(clip.name, clip.duration, clip.frames));
  return nb::make_tuple(to_numpy<float>(model->vertices, sizeof(ModelVertex) / sizeof(float)),
                        parts, images, clips,
                        to_numpy<float>(model->poses, 4 * std::size_t{BakedModel::kPoseWidth}),
                        to_numpy<float>(std::vector{model->bounds}, 3));
}

}  // namespace

std::optional<Value> value_of(nb::handle object) {
  if (nb::isinstance<nb::float_>(object)) return Value(nb::cast<double>(object));
  if (nb::isinstance<nb::bool_>(object)) return Value(nb::cast<bool>(object));
  if (nb::isinstance<nb::str>(object)) return Value(nb::cast<std::string>(object));
  if (std::int64_t whole = 0; nb::isinstance<nb::int_>(object) && nb::try_cast(object, whole))
    return Value(whole);
  if (!nb::isinstance<nb::list>(object) && !nb::isinstance<nb::tuple>(object)) return std::nullopt;
  Value::List list;
  list.reserve(nb::len(object));
  for (const nb::handle entry : object) {
    // Only a list of points is nested, and one that holds itself must end somewhere.
    if (Py_EnterRecursiveCall(" in a value") != 0) throw nb::python_error();
    std::optional<Value> value = value_of(entry);
    Py_LeaveRecursiveCall();
    if (!value) return std::nullopt;
    list.push_back(std::move(*value));
  }
  return Value(std::move(list));
}

// Python changes a scene only while it makes it, so these need no lock.
void bind_scene(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> release;
  nb::class_<Value>(module, "Value").def("__init__", [](Value* self, nb::handle object) {
    new (self) Value(value_of(object).value());
  });
  nb::class_<Scene>(module, "Scene")
      .def(nb::init<>())
      .def(nb::init<const Scene&>())
      .def_static("load", &Scene::load, release)
      .def_static("from_text", &Scene::from_text, release)
      .def_static("from_bytes",
                  [](const nb::bytes& bytes) { return Scene::from_bytes(span_of(bytes)); })
      .def("to_bytes", [](const Scene& scene) { return to_python_bytes(scene.to_bytes()); })
      .def("add", &Scene::add)
      .def("set", &Scene::set, release)
      .def("get",
           [](const Scene& scene, std::string_view path) { return object_of(scene.get(path)); })
      .def("set_mesh",
           [](Scene& scene, std::string_view name, const Given<const float>& vertices,
              const Given<const std::uint32_t>& triangles) {
             scene.set_mesh(name, span_of(vertices), span_of(triangles));
           })
      .def("set_heights",
           [](Scene& scene, std::string_view name, const Given<const float>& heights,
              std::size_t columns) { scene.set_heights(name, span_of(heights), columns); })
      .def("prepare", &Scene::prepare, release)
      .def("model", &model_of)
      .def("is_set", &Scene::is_set)
      .def("applies", &Scene::applies)
      .def("paths", &Scene::paths)
      .def("erase", &Scene::erase)
      .def("names", &Scene::names)
      .def("warnings", &Scene::warnings)
      .def("to_toml", &Scene::to_toml);
  module.def("scenes", &scenes);
  module.def("key", [](std::string_view path) { return tuple_of(key(path)); });
  module.def("keys", [] {
    nb::list all;
    for (const KeyInfo& info : keys()) all.append(tuple_of(info));
    return all;
  });
}

}  // namespace volery::python
