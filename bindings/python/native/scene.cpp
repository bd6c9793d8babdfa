#include "api/scene_access.hpp"
#include "module.hpp"
#include "scene/built_in.hpp"

namespace volery::python {
namespace {

Value value_of(nb::handle object) {
  if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
  if (nb::isinstance<nb::int_>(object)) return nb::cast<std::int64_t>(object);
  if (nb::isinstance<nb::float_>(object)) return nb::cast<double>(object);
  if (nb::isinstance<nb::str>(object)) return nb::cast<std::string>(object);
  Value::List list;
  for (const nb::handle entry : object) list.push_back(value_of(entry));
  return list;
}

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
  for (const BuiltInScene& scene : built_in_scenes())
    descriptions[nb::cast(scene.name)] = scene.description;
  return descriptions;
}

}  // namespace

// Python changes a scene only while it makes it, so these need no lock.
void bind_scene(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> release;
  nb::class_<Value>(module, "Value").def("__init__", [](Value* self, nb::handle object) {
    new (self) Value(value_of(object));
  });
  nb::class_<Scene>(module, "Scene")
      .def(nb::init<>())
      .def(nb::init<const Scene&>())
      .def_static("load", &Scene::load, release)
      .def_static("from_text", &Scene::from_text, release)
      .def_static("from_bytes",
                  [](const nb::bytes& bytes) { return SceneAccess::from_bytes(span_of(bytes)); })
      .def("to_bytes",
           [](const Scene& scene) { return to_python_bytes(SceneAccess::to_bytes(scene)); })
      .def("add", &Scene::add)
      .def("set", &Scene::set, release)
      .def("get",
           [](const Scene& scene, std::string_view path) { return object_of(scene.get(path)); })
      .def("erase", &Scene::erase)
      .def("names", &Scene::names)
      .def("warnings", &Scene::warnings)
      .def("to_toml", &Scene::to_toml);
  module.def("scenes", &scenes);
}

}  // namespace volery::python
