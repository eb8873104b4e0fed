#include "blocks/pack_files.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cairn {

Result<PackFiles> PackFiles::open(const std::filesystem::path& path) {
  PackFiles pack;
  CAIRN_ASSIGN(pack.tree_, FileTree::open(path));
  std::error_code error;
  if (const std::uint64_t size = file_size(path, error); !error) pack.zip_bytes_ = size;
  CAIRN_ASSIGN(const auto files, pack.tree_->files(""));
  for (const FileTree::Entry& file : files) pack.add(file.name);
  if (!pack.names_.empty()) return pack;
  return fail(ErrorCode::unsupported,
              "{}: there is no assets folder in it, so it is neither a Java Edition client jar nor a resource pack",
              path.string());
}

void PackFiles::add(const std::string& stored_name) {
  std::string name = lower_case("/" + stored_name);
  // Zipping a pack's folder, and not what is in it, puts everything one level down.
  for (const std::size_t root : {name.find('/', 1), std::size_t{0}}) {
    const std::string_view rest = std::string_view(name).substr(std::min(root, name.size()));
    if (!rest.starts_with("/assets/") && !rest.starts_with("/data/")) continue;
    // What lies at the top wins, as a pack's overlays for other versions lie one level down too.
    if (root == 0 || !names_.contains(name.substr(root + 1))) names_[name.substr(root + 1)] = stored_name;
  }
}

Result<std::optional<Buffer>> PackFiles::read(const std::string& name, std::uint64_t max_bytes) const {
  const auto found = names_.find(name);
  if (found == names_.end()) return std::nullopt;
  CAIRN_ASSIGN(Buffer bytes, tree_->read(found->second, max_bytes));
  return bytes;
}

}  // namespace cairn
