// A blockstate file: variants, multipart cases and weights.

#include "blocks/model_states.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "blocks/block_list.hpp"
#include "blocks/model_file.hpp"

namespace cairn {
namespace {

constexpr int kMaxConditionDepth = 32;
constexpr std::size_t kMaxBlockParts = 256;
constexpr double kMostVariants = 16;

/// Before 1.16 a wall's sides were true or false.
bool is_same_value(std::string_view wanted, std::string_view value) {
  if (wanted == "true" && (value == "low" || value == "tall")) return true;
  return wanted == value || (wanted == "false" && value == "none");
}

/// `wanted` is as in "low|tall" or "!none".
bool value_fits(std::string_view wanted, std::string_view value) {
  const bool negated = wanted.starts_with('!');
  wanted.remove_prefix(negated ? 1 : 0);
  while (!wanted.empty()) {
    if (is_same_value(take_until(wanted, '|'), value)) return !negated;
  }
  return negated;
}

/// `key` is as in "facing=east,half=top".
bool variant_fits(std::string_view key, const BlockState& state) {
  while (!key.empty()) {
    std::string_view pair = take_until(key, ',');
    if (const std::string_view name = take_until(pair, '='); !is_same_value(pair, state.get(name))) return false;
  }
  return true;
}

/// Evaluates a multipart condition. Returns nothing if it is nested too deeply.
std::optional<bool> condition_holds(const nlohmann::json& when, const BlockState& state, int depth = 0) {
  if (depth > kMaxConditionDepth) return std::nullopt;
  for (const auto& [key, value] : when.items()) {
    if (key != "OR" && key != "AND") {
      if (value.is_structured() ||
          !value_fits(value.is_string() ? value.get<std::string>() : value.dump(), state.get(key)))
        return false;
      continue;
    }
    std::size_t holding = 0;
    for (const nlohmann::json& part : value) {
      const std::optional<bool> holds = condition_holds(part, state, depth + 1);
      if (!holds) return holds;
      holding += *holds ? 1 : 0;
    }
    if (holding < (key == "OR" ? 1 : value.size())) return false;
  }
  return true;
}

/// One model, or several to choose from by weight.
class ModelChoice {
 public:
  explicit ModelChoice(const nlohmann::json& value) {
    const auto add = [&](const nlohmann::json& entry) {
      const auto turns = [&](const char* axis) { return entry.value(axis, 0) / 90 & 3; };
      ends_.push_back((ends_.empty() ? 0 : ends_.back()) + std::max(entry.value("weight", 1.0), 1.0));
      placements_.push_back(
          {entry.at("model").get<std::string>(), {turns("x"), turns("y"), turns("z")}, entry.value("uvlock", false)});
    };
    const std::size_t count = value.is_array() ? std::max<std::size_t>(value.size(), 1) : 1;
    for (std::size_t i = 0; i < count; ++i) add(value.is_array() ? value.at(i) : value);
  }

  /// Returns how many evenly spaced picks are needed to give each model about its weight.
  int picks() const { return ends_.size() == 1 ? 1 : static_cast<int>(std::min(ends_.back(), kMostVariants)); }

  const ModelPlacement& pick(int number, int count) const {
    const auto end = std::upper_bound(ends_.begin(), ends_.end() - 1, (number + 0.5) / count * ends_.back());
    return placements_[end - ends_.begin()];
  }

 private:
  std::vector<ModelPlacement> placements_;
  std::vector<double> ends_;  // The cumulative weights.
};

/// Returns the parts that draw a state, or nothing if the file does not cover it.
Result<std::optional<std::vector<ModelChoice>>> parts_of(const Packs::JsonFile& file, const BlockState& state) {
  const nlohmann::json& root = *file.value;
  std::vector<ModelChoice> parts;
  try {
    if (root.contains("variants")) {
      for (const auto& [key, value] : root["variants"].items()) {
        if (variant_fits(key, state)) return std::vector{ModelChoice(value)};
      }
    }
    if (!root.contains("multipart")) return std::nullopt;
    for (const nlohmann::json& part : root["multipart"]) {
      const std::optional<bool> holds = part.contains("when") ? condition_holds(part["when"], state) : true;
      if (!holds) {
        return fail(ErrorCode::too_large, "{}: conditions nest past the limit of {}", file.path, kMaxConditionDepth);
      }
      if (*holds) parts.emplace_back(part.at("apply"));
      if (parts.size() > kMaxBlockParts) {
        return fail(ErrorCode::too_large, "{}: a state passes the limit of {} parts", file.path, kMaxBlockParts);
      }
    }
  } catch (const nlohmann::json::exception& error) {
    return fail(ErrorCode::damaged, "{}: it is not a blockstate file: {}", file.path, error.what());
  }
  return parts;
}

Result<std::vector<BlockModel>> variants_by_name(const Packs& packs, const BlockState& state, Color tint) {
  std::vector<BlockModel> variants;
  CAIRN_ASSIGN(const Packs::JsonFile* file, packs.json("blockstates", state.name));
  if (file == nullptr) return variants;
  CAIRN_ASSIGN(const auto parts, parts_of(*file, state));
  if (!parts) return variants;

  int count = 1;
  for (const ModelChoice& part : *parts) count = std::max(count, part.picks());
  for (int number = 0; number < count; ++number) {
    std::vector<ModelQuad> quads;
    for (const ModelChoice& part : *parts) {
      CAIRN_ASSIGN(const bool whole, add_model_quads(packs, part.pick(number, count), tint, quads));
      if (!whole) return std::vector<BlockModel>{};
    }
    variants.emplace_back(std::move(quads));
  }
  return variants;
}

}  // namespace

Result<std::vector<BlockModel>> pack_variants(const Packs& packs, const BlockState& state, Color tint) {
  CAIRN_ASSIGN(std::vector<BlockModel> variants, variants_by_name(packs, state, tint));
  const std::optional<BlockState> former = variants.empty() ? former_state(state) : std::nullopt;
  if (former) return variants_by_name(packs, *former, tint);
  return variants;
}

}  // namespace cairn
