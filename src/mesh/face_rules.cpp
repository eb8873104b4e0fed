#include "mesh/face_rules.hpp"

#include <string_view>
#include <unordered_map>

namespace cairn {

FaceRules::FaceRules(std::shared_ptr<const std::vector<Material>> materials) : materials_(std::move(materials)) {
  std::unordered_map<std::string_view, std::uint32_t> kinds;
  rules_.reserve(materials_->size());
  for (const Material& material : *materials_) {
    Rule rule{.kind = static_cast<std::uint32_t>(rules_.size())};
    if (material.form != Form::slight) rule.build = material.opacity < 1 ? Build::translucent_cube : Build::solid_cube;
    const std::string_view name = std::string_view(material.block).substr(0, material.block.find('['));
    if (!name.empty()) rule.kind = kinds.try_emplace(name, rule.kind).first->second;
    rules_.push_back(rule);
  }
}

}  // namespace cairn
