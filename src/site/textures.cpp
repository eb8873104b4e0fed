#include "site/textures.hpp"

#include "blocks/material_table.hpp"
#include "blocks/packs.hpp"

namespace cairn::published {

Result<PackContent> textures_content(const BlockModels& models, std::span<const Material> materials,
                                     std::set<std::string>& missing) {
  const auto use = [&](const BlockModels& unread) -> Result<void> {
    CAIRN_ASSIGN(const auto table, MaterialTable::make(materials, unread));
    missing = table->missing();
    return {};
  };
  CAIRN_ASSIGN(const std::vector<PackExcerpt> excerpts, Packs::excerpts(models, use));
  PackContent content;
  for (const PackExcerpt& excerpt : excerpts) {
    Blob& record = content.records.emplace_back();
    put(record, excerpt.format);
    for (const auto& [name, bytes] : excerpt.files) {
      put_text(record, name);
      put_text(record, as_text(bytes));
    }
  }
  return content;
}

Result<BlockModels> open_textures(const PackContent& content) {
  std::vector<PackFiles> stack;
  for (const Blob& record : content.records) {
    Cursor input(record);
    PackExcerpt excerpt{.format = input.read<int>()};
    while (input.remaining() != 0) {
      Buffer& file = excerpt.files[read_text(input)];
      const Bytes bytes = input.take(read_varint(input));
      file.assign(bytes.begin(), bytes.end());
    }
    if (input.overran()) return malformed_pack();
    stack.push_back(PackFiles::of(std::move(excerpt)));
  }
  return Packs::models_of(std::move(stack));
}

}  // namespace cairn::published
