#include "cairn/installed_game.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/error.hpp"
#include "base/file_tree.hpp"
#include "blocks/block_list.hpp"
#include "platform/names.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

/// The jars of 1.13 have no version.json.
constexpr int kVersionOfUnlabelledJar = 1631;
constexpr std::uint64_t kMaxVersionBytes = 1 << 20;

/// An instance's `saves` lies up to three folders below its launcher's. CurseForge keeps the game in `Install` there.
std::vector<fs::path> launchers_around(const fs::path& input) {
  constexpr int kMostLevels = 4;
  std::error_code error;
  fs::path folder = input.empty() ? input : fs::absolute(input, error).lexically_normal();
  while (folder.has_relative_path() && folder.filename() != "saves") folder = folder.parent_path();
  std::vector<fs::path> folders;
  for (int level = 0; level < kMostLevels && folder.has_relative_path(); ++level) {
    folder = folder.parent_path();
    folders.insert(folders.end(), {folder, folder / "Install"});
  }
  return folders;
}

/// Lists one launcher's jars by name. It leaves out empty files, which mod loaders put in the place of one.
std::vector<fs::path> jars_of_launcher(const fs::path& launcher) {
  std::vector<fs::path> jars;
  const auto add_each = [&](const char* folder, std::string_view prefix, std::string_view suffix) {
    std::error_code error;
    for (fs::directory_iterator at(launcher / folder, error), end; !error && at != end; at.increment(error)) {
      const fs::path jar = at->path() / fmt::format("{}{}{}.jar", prefix, at->path().filename().string(), suffix);
      if (std::error_code absent; is_regular_file(jar, absent) && file_size(jar, absent) > 0) jars.push_back(jar);
    }
  };
  add_each("versions", "", "");
  add_each("libraries/com/mojang/minecraft", "minecraft-", "-client");
  std::ranges::sort(jars);
  return jars;
}

std::vector<fs::path> jars_to_consider(const GameSearch& search) {
  std::vector<fs::path> launchers = launchers_around(search.input);
  launchers.insert(launchers.end(), search.folders.begin(), search.folders.end());
  std::vector<fs::path> jars;
  std::set<fs::path> seen;
  for (const fs::path& launcher : launchers) {
    for (const fs::path& jar : jars_of_launcher(launcher)) {
      if (std::error_code error; seen.insert(resolved(jar, error)).second) jars.push_back(jar);
    }
  }
  return jars;
}

/// Reads a jar's version. Returns nothing for a mod loader's stub, or a jar from before 1.13.
Result<std::optional<InstalledGame>> identify_jar(const fs::path& jar) {
  CAIRN_ASSIGN(const auto tree, FileTree::open(jar));
  if (tree->list("assets/minecraft/blockstates").empty() || tree->list("assets/minecraft/textures/block").empty())
    return std::nullopt;
  InstalledGame game{jar, jar.parent_path().filename().string(), kVersionOfUnlabelledJar};
  if (std::ranges::count(tree->list(""), "version.json", &FileTree::Entry::name) == 0) return game;
  CAIRN_ASSIGN(const Buffer bytes, tree->read("version.json", kMaxVersionBytes));
  try {
    const auto notes = nlohmann::json::parse(as_text(bytes));
    game.version = notes.value("name", game.version);
    game.data_version = notes.at("world_version").get<int>();
  } catch (const nlohmann::json::exception& error) {
    return fail(ErrorCode::damaged, "{}: it gives no version: {}", tree->path_of("version.json"), error.what());
  }
  return game;
}

/// Opens the game's jar, and counts the game's own blocks in `world` that it lacks.
Result<std::ptrdiff_t> open_and_count_missing(InstalledGame& game, const Snapshot& world) {
  CAIRN_ASSIGN(game.models, BlockModels::open({&game.jar, 1}));
  CAIRN_ASSIGN(const std::vector<std::string> missing, game.models.missing_for(world));
  return std::ranges::count_if(missing, [](const std::string& name) { return name.starts_with("minecraft:"); });
}

/// Chooses among the jars, and collects the errors of the damaged ones.
class GameChooser {
 public:
  explicit GameChooser(const Snapshot& world) : world_(world), wanted_(world.source().minecraft.data_version) {}

  std::optional<InstalledGame> choose(std::span<const fs::path> jars) {
    std::vector<InstalledGame> others;
    for (const fs::path& jar : jars) {
      auto identified = identify_jar(jar);
      if (!identified) errors.push_back(identified.error());
      std::optional<InstalledGame> game = std::move(identified).value_or(std::nullopt);
      if (!game) continue;
      if (game->data_version != wanted_) {
        others.push_back(std::move(*game));
      } else if (count_missing(*game)) {
        errors.clear();
        return game;
      }
    }
    return closest(std::move(others));
  }

  std::vector<Error> errors;

 private:
  std::optional<std::ptrdiff_t> count_missing(InstalledGame& game) {
    const auto count = open_and_count_missing(game, world_);
    if (count) return *count;
    errors.push_back(count.error());
    return std::nullopt;
  }

  std::optional<InstalledGame> closest(std::vector<InstalledGame> games) {
    const std::int64_t target = wanted_ == kUnknownDataVersion ? std::numeric_limits<int>::max() : wanted_;
    std::ranges::stable_sort(games, {},
                             [&](const InstalledGame& game) { return std::abs(game.data_version - target); });
    std::optional<InstalledGame> best;
    std::ptrdiff_t fewest = std::numeric_limits<std::ptrdiff_t>::max();
    int newest_tried = std::numeric_limits<int>::min();
    for (InstalledGame& game : games) {
      // An older version has no block that a newer one lacks.
      if (fewest == 0 || game.data_version <= newest_tried) continue;
      const std::optional<std::ptrdiff_t> missing = count_missing(game);
      if (missing) newest_tried = game.data_version;
      if (missing && *missing < fewest) {
        fewest = *missing;
        best = game;
      }
      game.models = {};
    }
    return best;
  }

  const Snapshot& world_;
  int wanted_;
};

}  // namespace

std::vector<fs::path> usual_game_folders(const fs::path& home, const fs::path& data) {
  const fs::path flatpak = home / ".var/app";
  return {home / ".minecraft",
          data / ".minecraft",
          flatpak / "com.mojang.Minecraft/.minecraft",
          flatpak / "com.mojang.Minecraft/data/minecraft",
          home / "snap/mc-installer/current/.minecraft",
          data / "PrismLauncher",
          flatpak / "org.prismlauncher.PrismLauncher/data/PrismLauncher",
          data / "PolyMC",
          data / "multimc",
          home / "MultiMC",
          home / "curseforge/minecraft/Install",
          data / "ModrinthApp/meta"};
}

std::optional<InstalledGame> find_installed_game(const Snapshot& world, const GameSearch& search) {
  if (std::ranges::all_of(world.materials(), [](const Material& material) { return material.block.empty(); }))
    return std::nullopt;
  GameChooser chooser(world);
  std::optional<InstalledGame> game = chooser.choose(jars_to_consider(search));
  for (const Error& error : chooser.errors) {
    if (search.warn) search.warn(fmt::format("{}; this jar of the installed game is not used", error.message));
  }
  return game;
}

}  // namespace cairn
