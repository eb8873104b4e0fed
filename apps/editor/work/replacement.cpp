#include "work/replacement.hpp"

#include <algorithm>

#include "cairn/blocks.hpp"
#include "common/values.hpp"
#include "kit/disk.hpp"
#include "kit/errors.hpp"

namespace cairn::editor {
namespace {

/// A block in a slot stands for its name alone, unless it was given properties, so that stairs keep their facing.
std::variant<std::string, Ink> substitute_for(const Ink& ink) {
  const Material* block = std::get_if<Material>(&ink);
  if (block == nullptr || block->block.empty()) return ink;
  const std::string name = block->block.substr(0, block->block.find('['));
  const Result<Material> usual = block_material(name);
  return usual && usual->block == block->block ? name : block->block;
}

}  // namespace

std::string block_words(std::string_view typed) {
  std::string words = lower_cased(cli::trimmed(typed));
  const std::size_t properties = std::min(words.find('['), words.size());
  std::string name(cli::trimmed(std::string_view(words).substr(0, properties)));
  std::ranges::replace(name, ' ', '_');
  return words.replace(0, properties, name);
}

Result<Edit> replacement(const Snapshot& world, std::string_view from, std::string_view to, const Ink& ink,
                         const Shape& within) {
  const std::string wanted = block_words(from);
  const std::string given = block_words(to);
  if (wanted.empty())
    return failure(ErrorCode::invalid_argument, "type what to replace, such as oak_planks, *_stairs or #c04030");
  Ink to_ink = ink;
  if (given.starts_with('#')) {
    CAIRN_ASSIGN(to_ink, cli::color_value().parse(given));
  } else if (!given.empty()) {
    if (!wanted.starts_with('#')) return Edit(ReplaceBlocks{wanted, given, within});
    CAIRN_ASSIGN(to_ink, block_material(given, world.materials()));
  }
  if (!wanted.starts_with('#')) return Edit(ReplaceBlocks{wanted, substitute_for(to_ink), within});
  CAIRN_ASSIGN(const Color color, cli::color_value().parse(wanted));
  return Edit(Replace{color, to_ink, within});
}

}  // namespace cairn::editor
