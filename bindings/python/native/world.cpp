#include <nanobind/stl/array.h>

#include <cstring>
#include <map>

#include "base/text.hpp"
#include "module.hpp"
#include "shared_world.hpp"
#include "tracks/start_table.hpp"

namespace volery::python {
namespace {

using Path = std::filesystem::path;
using Words = Given<const std::uint32_t>;

/// A method of `World` as one of `SharedWorld`. What it returns is copied under the lock.
template <class Result, class... Arguments>
auto shared(Result (World::*method)(Arguments...)) {
  return [method](SharedWorld& self, Arguments... arguments) {
    return self.use([&](World& world) { return (world.*method)(arguments...); });
  };
}

template <class Result, class... Arguments>
auto shared(Result (World::*method)(Arguments...) const) {
  return [method](SharedWorld& self, Arguments... arguments) {
    return self.use([&](World& world) { return (world.*method)(arguments...); });
  };
}

/// What to measure in each frame.
struct Gauge {
  std::vector<std::string> species;  ///< Each gets a row. "" stands for all boids.
  std::optional<double> link;
  bool only_polarization = false;  ///< Spares the search for neighbors.

  void read(const World& world, std::vector<double>& rows) const {
    for (const std::string& name : species) {
      rows.insert(rows.end(), {static_cast<double>(world.steps()), world.time()});
      append_measures(only_polarization && name.empty()
                          ? Measures{world.count(), world.polarization(), {}, {}, {}, {}}
                          : measure(world, name, link),
                      rows);
    }
  }
};

/// Steps for one slice, and reads the gauge after `to_frame` steps and each `every` from there.
/// The events add to those of the slices before.
nb::tuple step_briefly(SharedWorld& self, std::uint64_t steps, const Gauge* gauge,
                       std::uint64_t to_frame, std::uint64_t every) {
  std::uint64_t taken = 0;
  std::vector<double> rows;
  self.use([&](World& world) {
    const Slice slice;
    do {
      world.step_keeping_events();
      if (++taken != to_frame || !gauge) continue;
      gauge->read(world, rows);
      to_frame += every;
    } while (taken < steps && !slice.is_over());
  });
  return nb::make_tuple(taken, rows.empty() ? nb::none() : to_numpy<double>(std::move(rows)));
}

// Boids cross as NumPy records of this layout.
static_assert(sizeof(Boid) == 36 && offsetof(Boid, position) == 8 && offsetof(Boid, mass) == 32);

std::span<const Boid> boids_in(const Words& words) {
  return {reinterpret_cast<const Boid*>(words.data()), words.nbytes() / sizeof(Boid)};
}

std::vector<Id> ids_of(World& world) {
  std::vector<Id> ids(world.count());
  world.read({.capacity = ids.size(), .ids = {ids.data()}});
  return ids;
}

nb::object read_vectors(SharedWorld& self, Strided<float> Buffers::*field) {
  std::size_t axes = 0;
  std::vector<float> values;
  self.use([&](World& world) {
    axes = world.dimensions();
    Buffers buffers{.capacity = world.count()};
    values.resize(3 * buffers.capacity);
    (buffers.*field).data = values.data();
    world.read(buffers);
    for (std::size_t i = 0; axes == 2 && i < buffers.capacity; ++i) {
      values[2 * i] = values[3 * i];
      values[2 * i + 1] = values[3 * i + 1];
    }
    values.resize(axes * buffers.capacity);
  });
  return to_numpy<float>(std::move(values), axes);
}

/// Assigns one field of all boids, from `Number`s in id order.
template <class Number, class Field>
auto assigning(std::optional<Field> BoidUpdate::*field) {
  return [field](SharedWorld& self, const Given<const Number>& values) {
    self.use([&](World& world) {
      const std::vector<Id> ids = ids_of(world);
      const std::size_t width = std::is_same_v<Field, Vector> ? world.dimensions() : 1;
      if (values.size() != ids.size() * width)
        fail("there are {} boids but {} values", ids.size(), values.size() / width);
      world.update_fields(ids.size(), [&](std::size_t i) {
        BoidUpdate update{ids[i]};
        std::memcpy(&(update.*field).emplace(), values.data() + i * width, width * sizeof(Number));
        return update;
      });
    });
  };
}

/// NumPy's own arrays are neither zeroed nor in small pages, which would take longer than the
/// search.
nb::tuple pairs(SharedWorld& self, std::optional<float> radius) {
  nb::object rows, others, offsets;
  const auto data_of = [](nb::handle array) { return nb::cast<nb::ndarray<>>(array).data(); };
  self.use([&](World& world) {
    world.read_pairs(radius, [&](std::size_t size) {
      const nb::gil_scoped_acquire gil;
      const nb::object empty = nb::module_::import_("numpy").attr("empty");
      rows = empty(size, "int32");  // signed, as NumPy's and SciPy's indices are
      others = empty(size, "int32");
      offsets = empty(nb::make_tuple(size, world.dimensions()), "float32");
      return PairBuffers{static_cast<std::uint32_t*>(data_of(rows)),
                         static_cast<std::uint32_t*>(data_of(others)),
                         static_cast<float*>(data_of(offsets))};
    });
  });
  return nb::make_tuple(rows, others, offsets);
}

/// By key, with NaN for a boid that has no value of its own.
nb::dict own_traits(SharedWorld& self) {
  nb::dict traits;
  for (OwnTrait& trait : shared (&World::own_traits)(self))
    traits[nb::cast(trait.key)] = to_numpy<float>(std::move(trait.values));
  return traits;
}

template <class Reach>
auto neighbors_by(void (World::*query)(Vector, Reach, std::vector<World::Neighbor>&)) {
  return [query](SharedWorld& self, Vector point, Reach reach) {
    std::vector<World::Neighbor> found;
    self.use([&](World& world) { (world.*query)(point, reach, found); });
    return to_numpy_pair(found);
  };
}

/// The fields of an `Explanation` in their order, with the shares as a dict.
nb::tuple explain(SharedWorld& self, Id id) {
  Explanation why = shared(&World::explain)(self, id);
  nb::dict shares;
  for (const Explanation::Share& each : why.shares) shares[each.name.c_str()] = each.acceleration;
  return nb::make_tuple(to_numpy<Id>(std::move(why.flockmates)),
                        to_numpy<Id>(std::move(why.strangers)),
                        to_numpy<float>(std::move(why.rays), 3), shares, why.acceleration);
}

/// Each boid's state as an index, or else its floats of animation or of clips.
template <class T>
nb::object read_life(SharedWorld& self, Strided<T> LifeBuffers::*field, std::size_t width) {
  std::vector<T> values;
  self.use([&](World& world) {
    LifeBuffers life;
    values.resize(width * world.count());
    (life.*field).data = values.data();
    world.read({.capacity = world.count()}, life);
  });
  return to_numpy<T>(std::move(values), width > 1 ? width : 0);
}

/// Rows of doubles, which hold each field exactly, and the names that their last column counts in.
nb::tuple events(SharedWorld& self) {
  std::vector<double> rows;
  std::vector<std::string> names;
  self.use([&](World& world) {
    std::map<std::string_view, std::size_t> places;
    for (const auto& [step, time, kind, id, other, species, at, name] : world.events()) {
      const auto [place, is_new] = places.emplace(name, names.size());
      if (is_new) names.emplace_back(name);
      rows.insert(rows.end(), {static_cast<double>(step), time, static_cast<double>(kind),
                               static_cast<double>(id), static_cast<double>(other), at[0], at[1],
                               at[2], static_cast<double>(place->second)});
    }
  });
  return nb::make_tuple(to_numpy<double>(std::move(rows), 9), names);
}

Convention convention_of(const std::array<bool, 3>& flags) {
  return {flags[0], flags[1], flags[2]};
}

/// Positions, rotations and matrices.
nb::tuple poses(SharedWorld& self, float scale, const std::array<bool, 3>& convention) {
  std::vector<float> positions, rotations, matrices;
  self.use([&](World& world) {
    const std::size_t count = world.count();
    positions.resize(3 * count);
    rotations.resize(4 * count);
    matrices.resize(16 * count);
    world.read({.capacity = count,
                .positions = {positions.data()},
                .rotations = {rotations.data()},
                .matrices = {matrices.data()},
                .scale = scale,
                .convention = convention_of(convention)});
  });
  return nb::make_tuple(to_numpy<float>(std::move(positions), 3),
                        to_numpy<float>(std::move(rotations), 4),
                        to_numpy<float>(std::move(matrices), 16));
}

/// Takes pairs of a path and a plain value. None erases, and a dict adds a table.
void apply(SharedWorld& self, const nb::list& changes) {
  std::vector<Edit> edits;
  for (const nb::handle change : changes) {
    const nb::object value = change[1];
    Edit& edit = edits.emplace_back(Edit{nb::cast<std::string>(change[0])});
    if (value.is_none()) {
      edit.kind = Edit::Kind::kErase;
    } else if (nb::isinstance<nb::dict>(value)) {
      edit.kind = Edit::Kind::kAdd;
    } else {
      edit.value = value_of(value).value();
    }
  }
  self.use([&](World& world) { world.apply(edits); });
}

nb::dict profile(SharedWorld& self) {
  const Profile seconds = shared(&World::profile)(self);
  nb::dict phases;
  for (const auto& [name, member] : kProfilePhases) phases[nb::cast(name)] = seconds.*member;
  return phases;
}

/// Does nothing, and returns false, unless all values are plain and the scene has their items.
bool apply_if_plain(SharedWorld& self, const nb::dict& changes) {
  std::vector<Edit> edits;
  for (const auto& [path, object] : changes) {
    std::optional<Value> value = value_of(object);
    if (!value && nb::hasattr(object, "tolist")) value = value_of(object.attr("tolist")());
    if (!value || !nb::isinstance<nb::str>(path)) return false;
    edits.push_back({nb::cast<std::string>(path), std::move(*value)});
  }
  return self.use([&](World& world) {
    for (const Edit& edit : edits)
      if (!world.scene().has_item(edit.path)) return false;
    world.apply(edits);
    return true;
  });
}

template <class Make>
SharedWorld* share(const Make& make) {
  return new SharedWorld(without_gil(make));
}

void bind_making(nb::class_<SharedWorld>& type) {
  using Simd = const std::string&;
  type.def_static("spawn",
                  [](const Scene& scene, int threads, Simd simd) {
                    return share([&] { return World(scene, Options{threads, simd}); });
                  })
      .def_static("start_from",
                  [](const Scene& scene, const Path& table, const TableOptions& reading,
                     int threads, Simd simd) {
                    Start start;
                    SharedWorld* world = share([&] {
                      start = read_start(table, scene, reading);
                      return start.world_of(scene, Options{threads, simd});
                    });
                    return nb::make_tuple(nb::cast(world, nb::rv_policy::take_ownership),
                                          start.warnings);
                  })
      .def_static(
          "from_boids",
          [](const Scene& scene, const Words& boids, int threads, Simd simd) {
            return share([&] { return World(scene, boids_in(boids), Options{threads, simd}); });
          })
      .def_static("load",
                  [](const Path& file, int threads, Simd simd) {
                    return share([&] { return World::load(file, Options{threads, simd}); });
                  })
      .def_static("from_bytes",
                  [](const nb::bytes& bytes, int threads) {
                    const std::span<const std::byte> checkpoint = span_of(bytes);
                    return share([&] { return World::from_bytes(checkpoint, Options{threads}); });
                  })
      .def("restore",
           [](SharedWorld& self, const nb::bytes& bytes) {
             shared (&World::restore)(self, span_of(bytes));
           })
      .def("checksum", shared(&World::checksum))
      .def("set_stepping", shared(&World::set_stepping))
      .def("set_device", shared(&World::set_device))
      .def("device", shared(&World::device))
      .def("why_cpu", shared(&World::why_cpu))
      .def("save", shared(&World::save))
      .def("to_bytes",
           [](SharedWorld& self) { return to_python_bytes(shared(&World::to_bytes)(self)); });
}

void bind_reading(nb::class_<SharedWorld>& type) {
  type.def("dimensions", shared(&World::dimensions))
      .def("count", shared(nb::overload_cast<>(&World::count, nb::const_)))
      .def("count_of", shared(nb::overload_cast<std::uint32_t>(&World::count, nb::const_)))
      .def("handle", shared(&World::handle))
      .def("path", shared(&World::path))
      .def("poses", &poses)
      .def("boid",
           [](SharedWorld& self, Id id) {
             return to_numpy<std::uint32_t>(std::vector{shared(&World::boid)(self, id)});
           })
      .def("steps", shared(&World::steps))
      .def("time", shared(&World::time))
      .def("scene", shared(&World::scene))
      .def("ids", [](SharedWorld& self) { return to_numpy<Id>(self.use(ids_of)); })
      .def("boids",
           [](SharedWorld& self) { return to_numpy<std::uint32_t>(shared(&World::boids)(self)); })
      .def("positions", [](SharedWorld& self) { return read_vectors(self, &Buffers::positions); })
      .def("velocities", [](SharedWorld& self) { return read_vectors(self, &Buffers::velocities); })
      .def("within", neighbors_by(&World::within))
      .def("nearest", neighbors_by(&World::nearest))
      .def("cast",
           [](SharedWorld& self, Vector from, Vector to, float radius, int targets) -> nb::object {
             const auto hit = shared(&World::cast)(
                 self, from, to, radius, static_cast<Targets>(targets), std::span<const Handle>());
             if (!hit) return nb::none();
             return nb::make_tuple(hit->obstacle, hit->boid, hit->distance, hit->point,
                                   hit->normal);
           })
      .def("placement",
           [](SharedWorld& self, std::string_view path) {
             const Placement now = shared(&World::placement)(self, path);
             return nb::make_tuple(now.position, now.rotation);
           })
      .def("warnings", shared(&World::warnings))
      .def("explain", &explain)
      .def("pairs", &pairs, nb::arg("radius").none())
      .def("own_traits", &own_traits)
      .def("trait",
           [](SharedWorld& self, std::string_view key) {
             return to_numpy<float>(shared(&World::trait)(self, key));
           })
      .def("events", &events)
      .def("state", shared(&World::state))
      .def("endings", shared(&World::endings))
      .def("states", [](SharedWorld& self) { return read_life(self, &LifeBuffers::states, 1); })
      .def("animation",
           [](SharedWorld& self) { return read_life(self, &LifeBuffers::animation, 4); })
      .def("clips", [](SharedWorld& self) { return read_life(self, &LifeBuffers::clips, 8); })
      .def("polarization", shared(&World::polarization))
      .def("measure",
           [](SharedWorld& self, const Gauge& gauge) {
             std::vector<double> rows;
             self.use([&](World& world) { gauge.read(world, rows); });
             return to_numpy<double>(std::move(rows));
           })
      .def("correlation", [](SharedWorld& self, std::string_view species, int bins) {
        return to_numpy_bins(
            self.use([&](World& world) { return correlation(world, species, bins); }));
      });
}

void bind_changing(nb::class_<SharedWorld>& type) {
  using namespace nb::literals;
  type.def("step_briefly", &step_briefly, "steps"_a, "gauge"_a = nb::none(), "to_frame"_a = 0,
           "every"_a = 0)
      .def("advance", shared(&World::advance))
      .def("apply", &apply)
      .def("profile", &profile)
      .def("has_item",
           [](SharedWorld& self, std::string_view path) {
             return self.use([&](World& world) { return world.scene().has_item(path); });
           })
      .def("apply_if_plain", &apply_if_plain)
      .def("set_scene", shared(&World::set_scene))
      .def("set_obstacle", shared(&World::set_obstacle))
      .def("set_forces",
           [](SharedWorld& self, const Given<const float>& values) {
             shared (&World::set_all_forces)(self, span_of(values));
           })
      .def("set_trait",
           [](SharedWorld& self, std::string_view key, const Words& ids,
              const Given<const float>& values) {
             shared (&World::set_trait)(self, key, span_of(ids), span_of(values));
           })
      .def("forget_events", [](SharedWorld& self) { shared (&World::step)(self, 0); })
      .def("set_state",
           [](SharedWorld& self, const Words& ids, std::string_view state) {
             shared (&World::set_state)(self, span_of(ids), state);
           })
      .def("set_species",
           [](SharedWorld& self, const Words& ids, std::uint32_t species) {
             shared (&World::set_species)(self, span_of(ids), species);
           })
      .def("set_mesh",
           [](SharedWorld& self, std::string_view name, const Given<const float>& vertices,
              const Words& triangles) {
             shared (&World::set_mesh)(self, name, span_of(vertices), span_of(triangles));
           })
      .def("set_heights",
           [](SharedWorld& self, std::string_view name, const Given<const float>& heights,
              std::size_t columns) {
             shared (&World::set_heights)(self, name, span_of(heights), columns);
           })
      .def("teleport", shared(&World::teleport))
      .def("shift_origin", shared(&World::shift_origin))
      .def("add", [](SharedWorld& self,
                     const Words& boids) { return shared(&World::add)(self, boids_in(boids)); })
      .def("assign_species", assigning<std::uint32_t>(&BoidUpdate::species))
      .def("assign_positions", assigning<float>(&BoidUpdate::position))
      .def("assign_velocities", assigning<float>(&BoidUpdate::velocity))
      .def("assign_masses", assigning<float>(&BoidUpdate::mass))
      .def("trait_warnings", shared(&World::trait_warnings))
      .def("remove", [](SharedWorld& self, const Words& ids) {
        shared (&World::remove)(self, span_of(ids));
      });
}

}  // namespace

void bind_world(nb::module_& module) {
  nb::class_<Gauge>(module, "Gauge")
      .def(nb::init<std::vector<std::string>, std::optional<double>, bool>());
  module.def("to_host", [](const std::array<bool, 3>& flags, Vector vector, int dimensions) {
    return convention_of(flags).to_host(vector, dimensions);
  });
  module.def("to_scene", [](const std::array<bool, 3>& flags, Vector vector, int dimensions) {
    return convention_of(flags).to_scene(vector, dimensions);
  });
  nb::class_<SharedWorld> type(module, "World");
  type.def("keep_animation", [](SharedWorld& self) {
    self.use([](World& world) {
      std::vector<float> animation(4 * (world.count() + 1));
      world.read({.capacity = world.count()}, {.animation = {animation.data()}});
    });
  });
  bind_making(type);
  bind_reading(type);
  bind_changing(type);
}

}  // namespace volery::python
