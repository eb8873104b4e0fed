#include "formats/minecraft/biome_table.hpp"

#include "blocks/biomes.hpp"
#include "platform/numbers.hpp"

namespace cairn::minecraft {

BiomeTable::BiomeTable() {
  for (const BiomeRule& rule : biome_rules()) tints_.push_back(rule.tints());
}

void BiomeTable::define(const std::string& name, const BiomeTints& tints) {
  const auto [entry, is_new] = defined_.try_emplace(name, static_cast<Biome>(tints_.size()));
  if (is_new) tints_.emplace_back();
  tints_[static_cast<std::size_t>(entry->second)] = tints;
}

Biome BiomeTable::named(std::string_view name) const {
  const std::size_t colon = name.find(':');
  const auto own = defined_.find((colon == std::string_view::npos ? "minecraft:" : "") + std::string(name));
  if (own != defined_.end()) return own->second;
  const BiomeRule* rule = first_match(biome_rules(), name.substr(colon + 1));
  return static_cast<Biome>(rule != nullptr ? rule - biome_rules().data() : 0);
}

Biome BiomeTable::numbered(std::int64_t id) {
  static const auto by_id = [] {
    std::array<Biome, 256> made{};
    for (std::size_t rule = 0; rule < biome_rules().size(); ++rule) {
      for (std::string_view rest = biome_rules()[rule].ids; !rest.empty();) {
        const std::string_view digits = take_until(rest, ' ');
        std::uint8_t number = 0;
        read_number(digits, number);
        made[number] = static_cast<Biome>(rule);
      }
    }
    return made;
  }();
  return id >= 0 && id < std::ssize(by_id) ? by_id[id] : kPlains;
}

}  // namespace cairn::minecraft
