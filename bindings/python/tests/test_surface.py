"""Every binding has every call of the C API, and the package's modules form no circle."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

import volery

ROOT = Path(__file__).parents[3]

# A call has its C name elsewhere, on the class that it starts with, unless it is listed here:
# first for Python, and then for JavaScript. None stands for what the language does by itself.
OTHER_NAMES = {
    "message": ("Error", None),
    "error_details": ("Error.code", None),
    "version": ("__version__", "version"),
    "simd_targets": ("simd_targets", None),  # WebAssembly has one target
    # A browser has no Vulkan.
    "gpu_devices": ("gpu_devices", None),
    **{f"world_{c}": (f"World.{c}", None) for c in ("set_device", "device", "why_cpu")},
    "to_host": ("Convention.to_host", "toHost"),
    "to_scene": ("Convention.to_scene", "toScene"),
    "frame_measure": ("measure", "measure"),
    "frame_correlation": ("correlation", "correlation"),
    # A Python scene never changes: `Scene(source, changes)` makes a new one.
    **{f"scene_{c}": ("Scene", "Scene.constructor") for c in ("create", "copy")},
    **{f"scene_{c}": ("Scene", f"Scene.{c}") for c in ("load", "add", "set", "erase")},
    "scene_set_mesh": ("Scene.with_mesh", "Scene.setMesh"),
    "scene_set_heights": ("Scene.with_heights", "Scene.setHeights"),
    # JavaScript's threads share no memory.
    "scene_prepare": ("Scene.prepared", None),
    "world_set_obstacle": ("World.set_obstacle", None),
    "scene_destroy": (None, "Scene.dispose"),
    "world_destroy": (None, "World.dispose"),
    "world_create": ("World", "World.constructor"),
    "world_from_boids": ("World.from_boids", "World.constructor"),
    "world_copy": ("World.__getstate__", "World.copy"),
    "world_save": ("World.save", "World.toBytes"),  # a browser has no files
    "world_load": ("World.load", "World.fromBytes"),
    "world_count_species": ("World.count_of", "World.count"),
    "world_set_item": ("World.path", "World.setItem"),
    "world_update": ("World.positions", "World.update"),
    "world_read": ("World.poses", "World.read"),
}

CALLS = re.findall(
    r"VOLERY_API [^(]*?volery_(\w+)\(", (ROOT / "include/volery/volery.h").read_text()
)


def names_of(call):
    call = call.removesuffix("_numbers")  # only C needs a call of its own for those
    python = re.sub(r"^(scene|world)_", lambda m: m[1].title() + ".", call)
    return OTHER_NAMES.get(call, (python, re.sub(r"_(\w)", lambda m: m[1].upper(), python)))


def text_of(folder, pattern, but=""):
    return "".join(f.read_text() for f in (ROOT / folder).glob(pattern) if f.name != but)


def test_the_header_is_read():
    assert len(CALLS) > 50


@pytest.mark.parametrize("call", CALLS)
def test_every_binding_has_the_call(call):
    python, javascript = names_of(call)
    owner = volery
    for name in python.split(".") if python else []:
        owner = getattr(owner, name)

    assert re.search(rf"volery_{call}\b", text_of("bindings/csharp/Volery", "*.cs", "Native.cs"))

    if javascript and "." in javascript:
        owner, name = javascript.split(".")
        source = text_of("bindings/web/src", f"{owner.lower()}.ts")
        source += text_of("bindings/web/src", "keyed.ts")
        assert re.search(rf"^  (static |get )?{name}\(", source, re.MULTILINE)
    elif javascript:
        assert re.search(rf"export .*\b{javascript}\b", text_of("bindings/web/src", "index.ts"))


def test_the_modules_import_each_other_in_no_circle():
    imports = {
        file.stem: {
            node.module
            for node in ast.walk(ast.parse(file.read_text()))
            if isinstance(node, ast.ImportFrom) and node.level and node.module
        }
        for file in (ROOT / "bindings/python/volery").glob("_*.py")
    }
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("_pictures") < order.index("_run") < order.index("_world")
