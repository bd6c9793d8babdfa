#include "animation/model_asset.hpp"
#include "base/text.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/scene/assets.hpp"

namespace volery {
namespace {

// These numbers are part of the format.
enum class Kind : std::uint8_t { kTable = 0, kFlag, kWhole, kNumber, kText, kList };
enum class AssetKind : std::uint8_t { kMesh = 0, kHeights, kModel };

constexpr int kDeepestList = 8;

std::size_t index_of(const Asset& asset, const std::vector<Asset>& assets) {
  return std::find(assets.begin(), assets.end(), asset) - assets.begin();
}

/// Each mesh, terrain and model once, however many items use it.
std::vector<Asset> assets_of(const Settings& settings) {
  std::vector<Asset> assets;
  for (const Section section : {Section::kObstacles, Section::kSpecies, Section::kFormations})
    for (const auto& [name, item] : settings.items(section))
      if (item.has_file() && index_of(item.asset, assets) == assets.size())
        assets.push_back(item.asset);
  return assets;
}

/// A checkpoint leaves folders out, so that it is the same on every machine and tells of none.
std::string file_name(const Value& path) { return path.text().substr(path.text().rfind('/') + 1); }

void put_asset(CheckpointWriter& out, const Asset& asset) {
  if (asset.model) {
    out.put<AssetKind>(AssetKind::kModel);
    out.put_count(asset.model->source().size());
    out.put_array(asset.model->source().data(), asset.model->source().size());
  } else if (asset.mesh) {
    out.put<AssetKind>(AssetKind::kMesh);
    out.put_count(asset.mesh->vertices.size());
    out.put_count(asset.mesh->triangles.size());
    out.put_array(asset.mesh->vertices);
    out.put_array(asset.mesh->triangles);
  } else {
    out.put<AssetKind>(AssetKind::kHeights);
    out.put_count(asset.heights->columns);
    out.put_count(asset.heights->rows);
    out.put_array(asset.heights->samples);
  }
}

Asset get_model(CheckpointReader& in, std::uint32_t size) {
  const std::vector<char> source = in.get_array<char>(size);
  try {
    return model_asset({source.begin(), source.end()});
  } catch (const Error& error) {
    fail("a model is damaged: {}", error.what());
  }
}

Asset get_asset(CheckpointReader& in) {
  const auto kind = in.get<AssetKind>();
  const std::uint32_t first = in.get_count();
  if (kind == AssetKind::kModel) return get_model(in, first);
  const std::uint32_t second = in.get_count();
  if (kind == AssetKind::kMesh)
    return checked_asset(
        Mesh{in.get_array<Vec3f>(first), in.get_array<std::array<std::uint32_t, 3>>(second)});
  if (kind != AssetKind::kHeights) fail("a shape is of no known kind");
  if (first < 2 || second < 2 || std::uint64_t{first} * second > kMaxHeights)
    fail("a terrain has {} × {} samples", first, second);
  return checked_asset(Heights{first, second, in.get_array<float>(std::size_t{first} * second)});
}

void put_value(CheckpointWriter& out, const Value& value) {
  if (value.is_flag()) {
    out.put<Kind>(Kind::kFlag);
    out.put<std::uint8_t>(value.flag());
  } else if (value.is_whole()) {
    out.put<Kind>(Kind::kWhole);
    out.put<std::int64_t>(value.whole());
  } else if (value.is_number()) {
    out.put<Kind>(Kind::kNumber);
    out.put<double>(value.number());
  } else if (value.is_text()) {
    out.put<Kind>(Kind::kText);
    out.put_text(value.text());
  } else {
    out.put<Kind>(Kind::kList);
    out.put_count(value.list().size());
    for (const Value& entry : value.list()) put_value(out, entry);
  }
}

Value get_value(CheckpointReader& in, Kind kind, int depth = 0) {
  if (kind == Kind::kFlag) return in.get_flag();
  if (kind == Kind::kWhole) return in.get<std::int64_t>();
  if (kind == Kind::kNumber) return in.get<double>();
  if (kind == Kind::kText) return in.get_text();
  if (kind != Kind::kList || depth == kDeepestList) fail("a value is of no known kind");
  Value::List list;
  for (std::uint32_t left = in.get_count(); left > 0; --left)
    list.push_back(get_value(in, in.get<Kind>(), depth + 1));
  return list;
}

void put_item(CheckpointWriter& out, Key key, const Item& item, const std::vector<Asset>& assets) {
  const auto put_path = [&](const std::string& within) {
    key.within = within;
    out.put_text(key.path());
  };
  put_path("");
  out.put<Kind>(Kind::kTable);
  for (const auto& table : item.tables) {
    put_path(table.first);
    out.put<Kind>(Kind::kTable);
  }
  for (const auto& [within, setting] : item.keys) {
    const bool is_file = parameter_of(key.section, within).type == KeyType::kFile;
    put_path(within);
    put_value(out, is_file ? Value(file_name(setting.value)) : setting.value);
    if (is_file) out.put_count(index_of(item.asset, assets));
  }
}

/// The whole path under which `known` has the same file, or else its bare name.
Value path_of(const Key& key, const Value& name, const Asset& asset, const Settings& known) {
  if (!known.given(key)) return name;
  const Item& item = known.item_of(key).second;
  const Value& path = item.keys.at(key.within).value;
  return name == Value(file_name(path)) && asset == item.asset ? path : name;
}

}  // namespace

void put_scene(CheckpointWriter& out, const Settings& settings) {
  const std::vector<Asset> assets = assets_of(settings);
  out.put_count(assets.size());
  for (const Asset& asset : assets) put_asset(out, asset);
  for (const Section section : kSections)
    for (const auto& [name, item] : settings.items(section))
      put_item(out, Key{section, name, ""}, item, assets);
  out.put_text("");
}

void put_simulated_scene(CheckpointWriter& out, const Settings& settings) {
  for (const Section section : kSections) {
    for (const auto& [name, item] : settings.items(section)) {
      out.put_text(Key{section, name, ""}.path());
      for (const auto& table : item.tables) out.put_text(table.first);
      for (const auto& [within, setting] : item.keys) {
        const Parameter& parameter = parameter_of(section, within);
        const auto is_under = [&](std::string_view table) {
          return parameter.pattern.find(table) != std::string_view::npos;
        };
        if (parameter.type == KeyType::kFile || is_under(".look.") || is_under(".camera."))
          continue;
        out.put_text(within);
        put_value(out, setting.value);
      }
    }
  }
}

Settings get_scene(CheckpointReader& in, const Settings& known) {
  std::vector<Asset> assets;
  for (std::uint32_t left = in.get_count(); left > 0; --left) assets.push_back(get_asset(in));

  Settings settings;
  for (std::string path = in.get_text(); !path.empty(); path = in.get_text()) {
    const Key key = parse_key(path);
    const auto kind = in.get<Kind>();
    if (kind == Kind::kTable) {
      settings.mention(key, {});
    } else if (const Value value = get_value(in, kind);
               single_parameter(key).type != KeyType::kFile) {
      settings.set(key, value);
    } else {
      const std::uint32_t index = in.get_count();
      if (index >= assets.size() ||
          (assets[index].model != nullptr) != (key.section == Section::kSpecies))
        fail("the shape of {} is missing", key.path());
      settings.set(key, path_of(key, file_name(value), assets[index], known), {}, assets[index]);
    }
  }
  return settings;
}

}  // namespace volery
