#include "blocks/pack_files.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxPackNoteBytes = 1 << 20;

/// Finds the pack's root. Zipping a pack's folder, and not its contents, puts everything one level down.
std::string top_of_pack(const FileTree& tree, const std::string& folder) {
  const auto is_top = [&](const std::string& name) {
    return std::ranges::any_of(tree.list(name), [](const FileTree::Entry& entry) {
      const std::string leaf = lower_case(std::string(leaf_name(entry.name)));
      return leaf == "assets" || leaf == "data" || leaf == "pack.mcmeta";
    });
  };
  if (is_top(folder)) return folder;
  for (const FileTree::Entry& inner : tree.list(folder)) {
    if (inner.is_folder && is_top(inner.name)) return inner.name;
  }
  return folder;
}

}  // namespace

Result<PackFiles> PackFiles::open(const std::filesystem::path& path) {
  CAIRN_ASSIGN(auto tree, FileTree::open(path));
  CAIRN_ASSIGN(PackFiles pack, open(std::move(tree), ""));
  const auto is_content = [](const auto& entry) {
    return entry.first.starts_with("assets/") || entry.first.starts_with("data/");
  };
  if (std::ranges::any_of(pack.names_, is_content) || !pack.meta_.overlays.empty()) return pack;
  return fail(ErrorCode::unsupported,
              "{}: there is no assets folder in it, so it is neither a Java Edition client jar nor a resource pack",
              path.string());
}

Result<PackFiles> PackFiles::open(std::shared_ptr<const FileTree> tree, const std::string& folder) {
  PackFiles pack;
  pack.tree_ = std::move(tree);
  const std::string top = top_of_pack(*pack.tree_, folder);
  CAIRN_ASSIGN(auto files, pack.tree_->files(top));
  const std::size_t prefix = child_name(top, "").size();
  for (FileTree::Entry& file : files) {
    std::string name = lower_case(file.name.substr(prefix));
    if (!name.ends_with(".class")) pack.names_[std::move(name)] = std::move(file.name);
  }
  CAIRN_TRY(pack.read_notes());
  return pack;
}

PackFiles PackFiles::of(PackExcerpt excerpt) {
  PackFiles pack;
  pack.meta_.formats.newest.major = excerpt.format;
  for (const auto& [name, bytes] : excerpt.files) pack.names_[name] = name;
  pack.excerpt_ = std::make_shared<const PackExcerpt>(std::move(excerpt));
  return pack;
}

Result<void> PackFiles::read_notes() {
  CAIRN_ASSIGN(const std::optional<Buffer> version, read("version.json", kMaxPackNoteBytes));
  CAIRN_ASSIGN(const std::optional<Buffer> notes, read("pack.mcmeta", kMaxPackNoteBytes));
  if (version) game_format_ = parse_game_format(*version);
  is_client_jar_ = game_format_ || !notes || names_.contains("assets/.mcassetsroot");
  if (!notes) return {};
  auto meta = PackMeta::parse(*notes);
  if (!meta) return fail(meta.error().code, "{}: {}", path_of("pack.mcmeta"), meta.error().message);
  meta_ = std::move(*meta);
  // The jars of 1.13 have no version.json.
  if (is_client_jar_ && !game_format_) game_format_ = meta_.formats.oldest;
  return {};
}

void PackFiles::apply_overlays(std::optional<PackFormat> game) {
  for (const std::string& folder : meta_.overlays_for(game)) {
    const std::string prefix = lower_case(folder) + '/';
    std::map<std::string, std::string> overlay;
    for (auto at = names_.lower_bound(prefix); at != names_.end() && at->first.starts_with(prefix); ++at) {
      overlay.emplace(at->first.substr(prefix.size()), at->second);
    }
    for (auto& [name, stored] : overlay) names_[name] = std::move(stored);
  }
}

std::vector<std::string> PackFiles::names() const {
  std::vector<std::string> all;
  all.reserve(names_.size());
  for (const auto& [name, stored] : names_) all.push_back(name);
  return all;
}

Result<std::optional<Buffer>> PackFiles::read(const std::string& name, std::uint64_t max_bytes) const {
  const auto found = names_.find(name);
  if (found == names_.end()) return std::nullopt;
  if (excerpt_ != nullptr) return excerpt_->files.at(name);
  CAIRN_ASSIGN(Buffer bytes, tree_->read(found->second, max_bytes));
  return bytes;
}

std::string PackFiles::path_of(const std::string& name) const {
  if (excerpt_ != nullptr) return name;
  const auto found = names_.find(name);
  return tree_->path_of(found != names_.end() ? found->second : name);
}

}  // namespace cairn
