"""Each binding has each call of the C API, or its manual says that it doesn't.

The Python package's stub and imports are checked here too.
"""

import ast
import graphlib
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest

import volery

ROOT = Path(__file__).parents[3]

CALLS = re.findall(
    r"VOLERY_API [^(]*?volery_(\w+)\(", (ROOT / "include/volery/volery.h").read_text()
)
# Only C needs a call of its own for numbers.
JOBS = {call.removesuffix("_numbers") for call in CALLS}


def text_of(pattern, but=""):
    files = [file for file in sorted(ROOT.glob(pattern)) if file.name != but]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def callable_as(name, parameters):
    return {name, *(f"{name}({parameter})" for parameter in parameters)}


def python_members():
    found = {name: getattr(volery, name) for name in [*volery.__all__, "__version__"]}
    for owner, value in list(found.items()):
        if inspect.isclass(value):
            found |= {f"{owner}.{name}": member for name, member in inspect.getmembers(value)}
    members = set(found)
    for name, member in found.items():
        if inspect.isfunction(member):
            members |= callable_as(name, inspect.signature(member).parameters)
        elif isinstance(member, property) and member.fset:
            members.add(f"{name}=")
    return members


def javascript_members():
    exports = re.findall(
        r"^export (?:\{(.*)\}|const (\w+))", text_of("bindings/web/src/index.ts"), re.M
    )
    members = {name for listed, single in exports for name in re.findall(r"\w+", listed + single)}
    for owner in ("Scene", "World"):
        source = text_of(f"bindings/web/src/{owner.lower()}.ts")
        source += text_of("bindings/web/src/keyed.ts")
        for body in re.findall(r"^export (?:abstract )?class .*?^\}", source, re.M | re.S):
            body = re.sub(r"@internal \*/\n.*", "", body)
            for name, taken in re.findall(r"^  (?:static |get )?(\w+)\(([^)]*)", body, re.M):
                members |= callable_as(f"{owner}.{name}", re.findall(r"(\w+)\??:", taken))
    types = text_of("bindings/web/src/types.ts")
    for owner, body in re.findall(r"^export interface (\w+)(.*?)^\}", types, re.M | re.S):
        members |= {f"{owner}.{name}" for name in re.findall(r"^  (\w+)\??:", body, re.M)}
    return members


def csharp_members():
    members = set()
    source = text_of("bindings/csharp/Volery/*.cs")
    classes = r"^    public (?:\w+ )?class (\w+)(.*?)^    \}"
    for owner, body in re.findall(classes, source, re.M | re.S):
        for name, taken in re.findall(r"^ +public .*?(\w+)(?:\(([^)]*)| =>| \{)", body, re.M):
            members |= callable_as(f"{owner}.{name}", re.findall(r"(\w+)(?:,| =|$)", taken))
    return members


def godot_members():
    members = set()
    for file in (ROOT / "bindings/godot/addon").rglob("*.gd"):
        source = file.read_text(encoding="utf-8")
        if found := re.search(r"class_name Volery(\w+?)(?:3D)?$", source, re.M):
            names = re.findall(r"^(?:func|signal|@export.* var) ([a-z]\w*)", source, re.M)
            members |= {found[1], *(f"{found[1]}.{name}" for name in names)}
    return members


def snake_case(job):
    return re.sub(r"^(scene|world)_", lambda found: found[1].title() + ".", job)


def camel_case(job):
    return re.sub(r"_(\w)", lambda found: found[1].upper(), snake_case(job))


def pascal_case(job):
    owner, _, name = camel_case(job).rpartition(".")
    return f"{owner or 'Library'}.{name[0].upper()}{name[1:]}"


@dataclass(frozen=True)
class Binding:
    """A call maps to its `namesake`, unless one of the three tables lists it.

    `renamed` maps calls to the members that do their job, all of which must exist. `A.b(c)` must
    have the parameter `c`, and `A.b=` must be assignable. `needless` and `absent` map a reason to
    calls. The first is for what the language does by itself. The calls of the second must be
    exactly those that the manual names under its `heading`.
    """

    members: Callable[[], set[str]]
    namesake: Callable[[str], str]
    heading: str
    renamed: dict[str, str]
    needless: dict[str, str]
    absent: dict[str, str]

    def names_of(self, job):
        listed = (names for jobs, names in self.renamed.items() if job in jobs.split())
        return next(listed, self.namesake(job)).split()


WHOLE_MODEL = {"A scene returns its model as a copy.": "model_get model_destroy"}

PYTHON = Binding(
    python_members,
    snake_case,
    "Python",
    renamed={
        "error_details": "Error.code Error.path Error.file Error.line",
        "version": "__version__",
        "to_host": "Convention.to_host",
        "to_scene": "Convention.to_scene",
        "frame_measure": "measure",
        "frame_correlation": "correlation",
        # A scene never changes, so each edit makes a new one.
        "scene_create scene_load scene_copy": "Scene.__init__(source)",
        "scene_add scene_set scene_erase": "Scene.__init__(changes)",
        "scene_set_mesh": "Scene.with_mesh",
        "scene_set_heights": "Scene.with_heights",
        "scene_prepare": "Scene.prepared",
        "world_create": "World.__init__(scene)",
        "world_copy": "World.__getstate__ World.__setstate__",  # `copy.copy` calls these.
        "world_count_species": "World.count_of",
        "world_update": "World.positions= World.velocities= World.masses= World.species=",
        "world_read": "World.poses World.ids World.species World.velocities World.states "
        "World.animation",
    },
    needless={
        "An exception carries its message.": "message",
        "The garbage collector frees them.": "scene_destroy world_destroy",
        **WHOLE_MODEL,
    },
    absent={
        "Keys are set by path.": "world_set_item",
        "It feeds no vertex shader.": "world_interpolation",
    },
)

JAVASCRIPT = Binding(
    javascript_members,
    camel_case,
    "JavaScript",
    renamed={
        "error_details": "InputError.code InputError.path InputError.file InputError.line",
        "frame_measure": "measure",
        "frame_correlation": "correlation",
        "scene_create scene_copy": "Scene.constructor(keys)",
        "scene_destroy": "Scene.dispose",
        "world_create": "World.constructor(scene)",
        "world_from_boids": "World.constructor(boids)",
        "world_destroy": "World.dispose",
        "world_count_species": "World.count(species)",
    },
    needless={"An exception carries its message.": "message", **WHOLE_MODEL},
    absent={
        "WebAssembly has one SIMD target.": "simd_targets",
        "It has no Vulkan.": "gpu_devices world_set_device world_device world_why_cpu",
        "It has no files.": "world_save world_load",
        "Its threads share no memory.": "scene_prepare world_set_obstacle",
    },
)

CSHARP = Binding(
    csharp_members,
    pascal_case,
    "C#",
    renamed={
        "error_details": "VoleryException.Code VoleryException.Path VoleryException.File "
        "VoleryException.Line",
        "keys": "KeyInfo.All",
        "key": "KeyInfo.KeyInfo(path)",
        "to_host": "Conventions.ToHost",
        "to_scene": "Conventions.ToScene",
        "frame_measure": "Frame.Measure",
        "frame_correlation": "Frame.Correlation",
        "scene_create": "Scene.Scene",
        "scene_destroy": "Scene.Dispose",
        "world_create": "World.World(scene)",
        "world_from_boids": "World.World(boids)",
        "world_copy": "World.World(other)",
        "world_destroy": "World.Dispose",
        "world_count_species": "World.CountOf",
        "world_set_item": "World.Set(item)",
    },
    needless={"An exception carries its message.": "message", **WHOLE_MODEL},
    absent={"Only a world's scene can be copied.": "scene_copy"},
)

# `Flock` stands for VoleryFlock3D, from which the build makes VoleryFlock2D, and so on.
GODOT = Binding(
    godot_members,
    snake_case,
    "Godot",
    renamed={
        # The nodes and resources are the scene, before the world starts and while it runs.
        "scene_add": "Flock Goal Obstacle Perch Emitter Sink Observer",
        "scene_get": "World Flock Species",  # The build gives them a property for each key.
        "scene_set scene_is_set world_set world_set_item": "Node.keys Resource.keys",
        "scene_erase world_erase": "Node.keys Node.enabled",
        "scene_set_mesh world_set_mesh scene_set_heights world_set_heights": "Obstacle.shape",
        "scene_load world_set_scene": "World.import_scene",
        "scene_to_toml": "World.export_scene",
        "scene_create world_create": "World",
        "scene_model model_get model_destroy": "Flock.model_scene",
        "world_to_bytes": "World.save_boids",
        "world_restore": "World.load_boids",
        "world_checksum": "World.get_checksum",
        "world_set_stepping": "World.in_background",
        "world_profile": "World.get_profile",
        "world_time": "World.get_time",
        "world_warnings": "World.get_run_warnings",
        "world_count_species": "Flock.get_boid_count",
        "world_add": "Flock.add_boid",
        "world_remove": "Flock.remove_boids",
        "world_set_state": "Flock.set_state",
        "world_set_trait": "Flock.set_trait",
        "world_set_species": "Flock.adopt",
        "world_read": "Flock.get_ids Flock.get_positions Flock.get_view",
        "world_boid world_state": "Flock.get_boid",
        "world_within": "Flock.find_within",
        "world_nearest": "Flock.find_nearest",
        "world_events": "Flock.born Flock.removed Flock.caught Flock.state_changed Flock.landed "
        "Flock.took_off Flock.arrived Flock.hit",
    },
    needless={"Godot frees nodes and resources.": "scene_destroy world_destroy"},
    absent={
        "Faults go to the log and to the nodes.": "message error_details scene_warnings",
        "It steps on the CPU.": "gpu_devices world_set_device world_device world_why_cpu",
        "Scripts can't query the library.": "version simd_targets scenes",
        "The inspector shows the schema.": "keys key scene_paths scene_applies",
        "The nodes are the scene.": "world_scene scene_from_text scene_copy scene_names "
        "world_handle world_path world_dimensions",
        "The add-on makes these calls itself.": "world_advance world_apply",
        "A world starts from its nodes.": "world_from_boids world_from_bytes world_copy",
        "Scripts keep the bytes themselves.": "world_save world_load",
        "Solids are baked as they enter.": "scene_prepare world_set_obstacle",
        "Points are global.": "to_host to_scene world_shift_origin",
        "No method changes these.": "world_update world_set_forces world_teleport",
        "No method reads these.": "world_count world_steps world_trait world_endings "
        "world_pairs world_placement world_explain world_interpolation",
        "It takes no measures.": "world_polarization world_measure world_correlation "
        "frame_measure frame_correlation",
    },
)

BINDINGS = {"python": PYTHON, "javascript": JAVASCRIPT, "csharp": CSHARP, "godot": GODOT}
each_binding = pytest.mark.parametrize("binding", BINDINGS.values(), ids=BINDINGS)


def jobs_in(reasons):
    return " ".join(reasons.values()).split()


@each_binding
def test_each_call_has_its_members_or_is_listed_as_missing(binding):
    members = binding.members()
    missing = jobs_in(binding.needless) + jobs_in(binding.absent)
    lacking = [
        f"volery_{job} needs {name}"
        for job in sorted(JOBS.difference(missing))
        for name in binding.names_of(job)
        if name not in members
    ]
    assert lacking == []


@each_binding
def test_the_tables_are_not_stale(binding):
    members = binding.members()
    listed = " ".join(binding.renamed).split() + jobs_in(binding.needless) + jobs_in(binding.absent)
    assert [job for job in listed if job not in JOBS or listed.count(job) > 1] == []
    assert [job for job in jobs_in(binding.absent) if binding.namesake(job) in members] == []


@each_binding
def test_no_call_stands_in_for_another(binding):
    """Another call's namesake counts only with a parameter or a setter that does this job."""
    renamed = " ".join(binding.renamed).split()
    taken = {binding.namesake(job) for job in JOBS.difference(renamed)}
    assert [job for job in renamed if taken.intersection(binding.names_of(job))] == []


@each_binding
def test_the_manual_names_exactly_the_absent_calls(binding):
    page = text_of("docs/reference/bindings.md")
    section = page.split(f"\n## {binding.heading}\n")[1].split("\n## ")[0]
    assert set(re.findall(r"`volery_(\w+)`", section)) == set(jobs_in(binding.absent))


def test_the_csharp_wrappers_use_every_declaration():
    wrappers = text_of("bindings/csharp/Volery/*.cs", but="Native.cs")
    assert set(re.findall(r"\bvolery_(\w+)[()]", wrappers)) == set(CALLS)


def shape_of(functions, static):
    """Whether overloads are static, and the numbers of arguments and the keywords they take."""
    counts, keywords = set(), set()
    for function in functions:
        taken = function.args
        most = len(taken.posonlyargs + taken.args)
        counts |= set(range(most - len(taken.defaults), most + 1))
        keywords |= {each.arg for each in taken.args + taken.kwonlyargs} - {"self"}
    return {"static": static, "counts": counts, "keywords": keywords}


def stub_shapes(body, prefix=""):
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield prefix + node.name, None
            yield from stub_shapes(node.body, f"{node.name}.")
        elif isinstance(node, ast.FunctionDef):
            static = not prefix or "staticmethod" in map(ast.unparse, node.decorator_list)
            yield prefix + node.name, shape_of([node], static)
        elif isinstance(node, ast.AnnAssign) and not node.target.id.startswith("_"):
            yield prefix + node.target.id, None


def module_shapes(owner, prefix=""):
    for name, member in vars(owner).items():
        if overloads := getattr(member, "__nb_signature__", None):
            # nanobind's array types aren't Python, and nor are its defaults, such as \0.
            texts = [re.sub(r"ndarray\[.*?\]|\\=?\d+", "...", each[0]) for each in overloads]
            functions = [ast.parse(f"{text}: ...").body[0] for text in texts]
            yield prefix + name, shape_of(functions, type(member).__name__ == "nb_func")
        elif not name.startswith("_"):
            yield prefix + name, None
            if inspect.isclass(member):
                yield from module_shapes(member, f"{name}.")


def test_the_stub_matches_the_native_module():
    """`mypy.stubtest` can't read nanobind's signatures, so this compares all but their types."""
    stub = ast.parse(text_of("bindings/python/volery/_native.pyi"))
    declared, real = dict(stub_shapes(stub.body)), dict(module_shapes(volery._native))
    # A stub may leave out a constructor that takes only `self`, and may forbid a keyword.
    for name, shape in real.items():
        if name.endswith(".__init__") and shape["counts"] == {1}:
            declared.setdefault(name, shape)
        if shape and declared.get(name):
            shape["keywords"] &= declared[name]["keywords"]
    assert declared == real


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
