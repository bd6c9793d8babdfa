#include "module.hpp"

#include <system_error>

#include "base/thread_pool.hpp"

namespace volery::python {
namespace {

/// A message may quote a file that isn't UTF-8.
nb::object decode(std::string_view text) {
  const auto size = static_cast<Py_ssize_t>(text.size());
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), size, "replace"));
}

/// Takes an exception, or its class for the defaults.
void set_details(nb::handle exception, const ErrorDetails& details) {
  exception.attr("code") = decode(error_name(details.code));
  exception.attr("path") = details.path.empty() ? nb::none() : decode(details.path);
  exception.attr("file") = details.file.empty() ? nb::none() : decode(details.file);
  exception.attr("line") = details.line == 0 ? nb::none() : nb::cast(details.line);
}

void translate(const std::exception_ptr& thrown, void* error_type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::handle type(static_cast<PyObject*>(error_type));
    const nb::object exception = type(decode(error.what()));
    set_details(exception, error.details());
    PyErr_SetObject(type.ptr(), exception.ptr());
  } catch (const std::system_error& error) {
    const int number = error.code().default_error_condition().value();
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(number, decode(error.what())).ptr());
  }
}

void bind_errors(nb::module_& module) {
  PyObject* type = PyErr_NewExceptionWithDoc(
      "volery.Error",
      "Bad input: a scene, value, array or id that can't be used.\n\n"
      "`code` says why. `path`, `file` and `line` say where, or else are None.",
      PyExc_ValueError, nullptr);
  set_details(type, {});
  module.attr("Error") = nb::handle(type);
  nb::register_exception_translator(translate, type);
}

}  // namespace
}  // namespace volery::python

NB_MODULE(_native, module) {
  namespace python = volery::python;
  // Worlds that daemon threads hold at the exit are no fault.
  nanobind::set_leak_warnings(false);
  python::bind_errors(module);
  python::bind_scene(module);
  python::bind_world(module);
  python::bind_export(module);
  python::bind_measures(module);
  python::bind_tree(module);
  module.def("cores", &volery::usable_cores);
  module.def("version", &volery::version);
  module.def("gpu_devices", &volery::gpu_devices,
             "The Vulkan devices that a world can run on, the best first. Some may be software.");
  module.def("simd_targets", &volery::simd_targets,
             "The SIMD targets that this build can run on this machine, the fastest first.");
}
