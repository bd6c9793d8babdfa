// Registers the one native class.
#include <exception>

#include "methods.hpp"

namespace volery::godot {
namespace {

constexpr const char* kClass = "VoleryEngine";

GDExtensionObjectPtr create(void* /*class_data*/, GDExtensionBool /*notify*/) noexcept {
  GDExtensionObjectPtr object = function<GDExtensionInterfaceClassdbConstructObject2>(
      "classdb_construct_object2")(Name("RefCounted").pointer());
  function<GDExtensionInterfaceObjectSetInstance>("object_set_instance")(
      object, Name(kClass).pointer(), new (std::nothrow) Host);
  return object;
}

void destroy(void* /*class_data*/, GDExtensionClassInstancePtr host) {
  delete static_cast<Host*>(host);
}

void call(void* method, GDExtensionClassInstancePtr instance,
          const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
          GDExtensionVariantPtr result, GDExtensionCallError* status) {
  auto* host = static_cast<Host*>(instance);
  status->error = host ? GDEXTENSION_CALL_OK : GDEXTENSION_CALL_ERROR_INSTANCE_IS_NULL;
  if (!host) return;
  try {
    *static_cast<Variant*>(result) = static_cast<const Method*>(method)->call(
        *host, {{arguments, static_cast<std::size_t>(count)}});
  } catch (const Error& error) {
    host->error = error.what();
    host->error_path = error.details().path;
  } catch (const std::exception& error) {
    host->error = error.what();
    host->error_path.clear();
  }
}

/// Each takes any arguments and returns any value, so that Godot always calls it with variants.
void register_method(GDExtensionClassLibraryPtr library, const Method& method) {
  constexpr std::uint32_t kNilIsVariant = 1 << 17;
  Name name(method.name), none("");
  std::uintptr_t empty_string = 0;
  GDExtensionPropertyInfo result{GDEXTENSION_VARIANT_TYPE_NIL,
                                 none.pointer(),
                                 none.pointer(),
                                 0,
                                 &empty_string,
                                 kNilIsVariant};
  GDExtensionClassMethodInfo info{};
  info.name = name.pointer();
  info.method_userdata = const_cast<Method*>(&method);
  info.call_func = call;
  info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG;
  info.has_return_value = 1;
  info.return_value_info = &result;
  function<GDExtensionInterfaceClassdbRegisterExtensionClassMethod>(
      "classdb_register_extension_class_method")(library, Name(kClass).pointer(), &info);
}

void initialize(void* library, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  GDExtensionClassCreationInfo4 info{};
  info.is_exposed = 1;
  info.create_instance_func = create;
  info.free_instance_func = destroy;
  function<GDExtensionInterfaceClassdbRegisterExtensionClass4>("classdb_register_extension_class4")(
      library, Name(kClass).pointer(), Name("RefCounted").pointer(), &info);
  for (const Method& method : methods()) register_method(library, method);
}

void deinitialize(void* library, GDExtensionInitializationLevel level) {
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  function<GDExtensionInterfaceClassdbUnregisterExtensionClass>(
      "classdb_unregister_extension_class")(library, Name(kClass).pointer());
}

}  // namespace
}  // namespace volery::godot

#ifdef _WIN32
#define VOLERY_GODOT_ENTRY __declspec(dllexport)
#else
#define VOLERY_GODOT_ENTRY __attribute__((visibility("default")))
#endif

extern "C" VOLERY_GODOT_ENTRY GDExtensionBool
volery_godot_init(GDExtensionInterfaceGetProcAddress lookup, GDExtensionClassLibraryPtr library,
                  GDExtensionInitialization* initialization) {
  volery::godot::function_lookup = lookup;
  *initialization = {GDEXTENSION_INITIALIZATION_SCENE, library, volery::godot::initialize,
                     volery::godot::deinitialize};
  return 1;
}
