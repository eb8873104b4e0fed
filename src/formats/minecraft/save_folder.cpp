#include "formats/minecraft/save_folder.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "blocks/block_state.hpp"
#include "platform/names.hpp"

namespace cairn::minecraft {
namespace {

/// Returns a path to the same folder whose last part is its name.
std::filesystem::path with_own_name(std::filesystem::path path) {
  if (!path.has_filename()) path = path.parent_path();
  if (!path.empty() && path.filename() != "." && path.filename() != "..") return path;
  std::error_code ignored;
  return resolved("." / path, ignored);
}

}  // namespace

bool is_named(std::string_view name, std::string_view patterns) {
  return matches(patterns, lower_case(std::string(leaf_name(name))));
}

std::string about_file(const std::string& path, std::string_view message) {
  const bool has_path = path.empty() || message.starts_with(path + ": ") || message.starts_with(path + '/') ||
                        message.starts_with(path + '\\');
  return (has_path ? "" : path + ": ").append(message);
}

std::optional<SaveFolder> SaveFolder::on_disk(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path folder = path.empty() ? "." : path;
  if (!is_directory(folder, ignored)) return std::nullopt;
  auto tree = FileTree::open(folder);
  return tree ? std::optional(SaveFolder{std::move(*tree), ""}) : std::nullopt;
}

std::string SaveFolder::leaf() const {
  if (!name.empty()) return std::string(leaf_name(name));
  return (tree->is_zipped() ? tree->path().stem() : with_own_name(tree->path()).filename()).string();
}

std::vector<FileTree::Entry> SaveFolder::files(std::string_view patterns) const {
  std::vector<FileTree::Entry> found = tree->list(name);
  std::erase_if(found,
                [&](const FileTree::Entry& entry) { return entry.is_folder || !is_named(entry.name, patterns); });
  return found;
}

std::vector<SaveFolder> SaveFolder::folders(std::string_view patterns) const {
  std::vector<SaveFolder> found;
  for (FileTree::Entry& entry : tree->list(name)) {
    if (entry.is_folder && is_named(entry.name, patterns)) found.push_back({tree, std::move(entry.name)});
  }
  return found;
}

bool SaveFolder::has(std::string_view patterns) const {
  return std::ranges::any_of(tree->list(name),
                             [&](const FileTree::Entry& entry) { return is_named(entry.name, patterns); });
}

std::optional<SaveFolder> SaveFolder::parent() const {
  if (!name.empty()) return SaveFolder{tree, std::string(parent_name(name))};
  if (tree->is_zipped()) return std::nullopt;
  const std::filesystem::path own = with_own_name(tree->path());
  return own.has_filename() ? on_disk(own.parent_path()) : std::nullopt;
}

std::optional<SaveFolder> SaveFolder::beside(std::string_view suffix) const {
  if (!name.empty()) return SaveFolder{tree, name + std::string(suffix)};
  return tree->is_zipped() ? std::nullopt : on_disk(with_own_name(tree->path()).concat(suffix));
}

}  // namespace cairn::minecraft
