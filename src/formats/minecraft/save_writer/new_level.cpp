#include "formats/minecraft/save_writer/new_level.hpp"

#include <chrono>

#include "base/error.hpp"
#include "base/file.hpp"
#include "formats/common/gzip.hpp"
#include "formats/minecraft/game_version.hpp"
#include "nbt/nbt_value.hpp"

namespace cairn::minecraft {
namespace {

constexpr int kFirstVersionWithWorldGenSettings = 2550;  // 1.16
constexpr int kFirstVersionWithSpawnCompound = 4554;     // 1.21.9
constexpr int kFirstVersionWithSplitLevel = 4786;        // 26.1

NbtValue compound_of(std::initializer_list<std::pair<const char*, NbtValue>> members) {
  NbtValue compound = NbtValue::compound();
  for (const auto& [key, value] : members) compound.set(key, value);
  return compound;
}

NbtValue flag_tag(bool value) { return NbtValue::of_integer(NbtType::int8, value ? 1 : 0); }
NbtValue int_tag(int value) { return NbtValue::of_integer(NbtType::int32, value); }
NbtValue long_tag(std::int64_t value) { return NbtValue::of_integer(NbtType::int64, value); }
NbtValue float_tag(double value) { return NbtValue::of_real(NbtType::float32, value); }
NbtValue text_tag(std::string_view value) { return NbtValue::of_text(to_modified_utf8(value)); }

/// The settings of a superflat world with one layer of air.
NbtValue void_settings(NbtValue structures) {
  const NbtValue air = compound_of({{"block", text_tag("minecraft:air")}, {"height", int_tag(1)}});
  return compound_of({{"biome", text_tag("minecraft:plains")},
                      {"layers", NbtValue::of_list({air})},
                      {"structures", std::move(structures)}});
}

/// The game expects the Nether and the End too.
NbtValue world_gen_settings(int data_version, std::int64_t seed) {
  const auto noise = [&](const char* type, const char* settings, NbtValue biomes) {
    biomes.set("seed", long_tag(seed));
    return compound_of({{"type", text_tag(type)},
                        {"generator", compound_of({{"type", text_tag("minecraft:noise")},
                                                   {"settings", text_tag(settings)},
                                                   {"seed", long_tag(seed)},
                                                   {"biome_source", std::move(biomes)}})}});
  };
  const NbtValue flat = compound_of({{"type", text_tag("minecraft:flat")},
                                     {"settings", void_settings(compound_of({{"structures", NbtValue::compound()}}))}});
  const NbtValue dimensions = compound_of(
      {{"minecraft:overworld", compound_of({{"type", text_tag("minecraft:overworld")}, {"generator", flat}})},
       {"minecraft:the_nether",
        noise("minecraft:the_nether", "minecraft:nether",
              compound_of({{"type", text_tag("minecraft:multi_noise")}, {"preset", text_tag("minecraft:nether")}}))},
       {"minecraft:the_end",
        noise("minecraft:the_end", "minecraft:end", compound_of({{"type", text_tag("minecraft:the_end")}}))}});
  return compound_of(
      {{"seed", long_tag(seed)},
       {data_version < kFirstVersionWithSplitLevel ? "generate_features" : "generate_structures", flag_tag(false)},
       {"bonus_chest", flag_tag(false)},
       {"dimensions", dimensions}});
}

/// There may be no ground at the spawn, so the player starts in flight.
NbtValue flying_player(const NewLevel& level) {
  const auto coordinate = [](double value) { return NbtValue::of_real(NbtType::float64, value); };
  NbtValue abilities = compound_of({{"flySpeed", float_tag(0.05)}, {"walkSpeed", float_tag(0.1)}});
  for (const char* key : {"flying", "mayfly", "mayBuild", "instabuild", "invulnerable"})
    abilities.set(key, flag_tag(true));
  return compound_of(
      {{"DataVersion", int_tag(level.data_version)},
       {"Dimension",
        level.data_version < kFirstVersionWithWorldGenSettings ? int_tag(0) : text_tag("minecraft:overworld")},
       {"Pos", NbtValue::of_list(
                   {coordinate(level.spawn.x + 0.5), coordinate(level.spawn.y), coordinate(level.spawn.z + 0.5)})},
       {"Motion", NbtValue::of_list({coordinate(0), coordinate(0), coordinate(0)})},
       {"Rotation", NbtValue::of_list({float_tag(level.yaw), float_tag(0)})},
       {"playerGameType", int_tag(1)},
       {"abilities", abilities}});
}

NbtValue level_data(const NewLevel& level) {
  constexpr int kAnvilFormat = 19133;
  // The game sorts its list by this. Whole days keep the bytes the same from run to run.
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()).time_since_epoch();
  NbtValue data = compound_of({{"DataVersion", int_tag(level.data_version)},
                               {"version", int_tag(kAnvilFormat)},
                               {"Version", compound_of({{"Id", int_tag(level.data_version)},
                                                        {"Name", text_tag(release_name(level.data_version))},
                                                        {"Series", text_tag("main")},
                                                        {"Snapshot", flag_tag(false)}})},
                               {"LevelName", text_tag(level.name)},
                               {"LastPlayed", long_tag(std::chrono::milliseconds(today).count())},
                               {"GameType", int_tag(1)},
                               {"Time", long_tag(0)},
                               {"allowCommands", flag_tag(true)},
                               {"initialized", flag_tag(true)}});
  if (level.data_version >= kFirstVersionWithSpawnCompound) {
    data.set(
        "spawn",
        compound_of({{"pos", NbtValue::of_array(NbtType::int_array, {level.spawn.x, level.spawn.y, level.spawn.z})},
                     {"dimension", text_tag("minecraft:overworld")},
                     {"yaw", float_tag(level.yaw)},
                     {"pitch", float_tag(0)}}));
  } else {
    for (int axis = 0; axis < 3; ++axis)
      data.set(std::array{"SpawnX", "SpawnY", "SpawnZ"}[axis], int_tag(level.spawn[axis]));
    data.set("SpawnAngle", float_tag(level.yaw));
  }
  return data;
}

Result<void> write_nbt_file(const std::filesystem::path& path, const NbtValue& root) {
  create_directories(path.parent_path());
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  CAIRN_TRY(file.write(gzip_compressed(root.bytes())));
  return file.commit();
}

}  // namespace

std::filesystem::path NewLevel::regions() const {
  return data_version < kFirstVersionWithSplitLevel ? "region" : "dimensions/minecraft/overworld/region";
}

Result<void> NewLevel::write(const std::filesystem::path& folder) const {
  // It is peaceful, so that no creeper damages the build.
  NbtValue data = level_data(*this);
  if (data_version >= kFirstVersionWithSplitLevel) {
    data.set("difficulty_settings",
             compound_of(
                 {{"difficulty", text_tag("peaceful")}, {"hardcore", flag_tag(false)}, {"locked", flag_tag(false)}}));
    data.set("singleplayer_uuid", NbtValue::of_array(NbtType::int_array, {0, 0, 0, 0}));
    CAIRN_TRY(write_nbt_file(folder / "players/data/00000000-0000-0000-0000-000000000000.dat", flying_player(*this)));
    CAIRN_TRY(write_nbt_file(
        folder / "data/minecraft/world_gen_settings.dat",
        compound_of({{"DataVersion", int_tag(data_version)}, {"data", world_gen_settings(data_version, seed)}})));
  } else {
    data.set("Difficulty", flag_tag(false));
    data.set("Player", flying_player(*this));
    if (data_version >= kFirstVersionWithWorldGenSettings) {
      data.set("WorldGenSettings", world_gen_settings(data_version, seed));
    } else {
      data.set("generatorName", text_tag("flat"));
      data.set("generatorOptions", void_settings(NbtValue::compound()));
      data.set("RandomSeed", long_tag(seed));
      data.set("MapFeatures", flag_tag(false));
    }
  }
  return write_nbt_file(folder / "level.dat", compound_of({{"Data", data}}));
}

}  // namespace cairn::minecraft
