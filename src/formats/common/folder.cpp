#include "formats/common/folder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/file_tree.hpp"
#include "base/text.hpp"
#include "formats/formats.hpp"
#include "platform/names.hpp"
#include "platform/numbers.hpp"

namespace cairn {
namespace {

bool may_lie_outside(const std::filesystem::path& file, SideFile kind) {
  constexpr auto kImageExtensions =
      std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".tga", ".bmp", ".gif", ".psd", ".hdr",
                                       ".pic", ".ppm", ".pgm", ".pnm"});
  const std::string extension = lower_case(file.extension().string());
  if (kind == SideFile::image) return std::ranges::count(kImageExtensions, extension) != 0;
  return kind == SideFile::materials && extension == ".mtl";
}

/// Returns the possible unescaped forms of a name, with forward slashes. The literal name comes first.
std::vector<std::string> spellings_of(const std::string& name) {
  std::string unescaped;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name.compare(i, 2, "\\ ") != 0) unescaped += name[i];
  }
  // Blender starts a relative path with two slashes.
  const std::string relative = name.substr(name.starts_with("//") ? 2 : 0);
  std::vector<std::string> spellings;
  for (std::string spelling : {name, unescaped, without_percent_escapes(name), relative}) {
    std::ranges::replace(spelling, '\\', '/');
    if (std::ranges::count(spellings, spelling) == 0) spellings.push_back(std::move(spelling));
  }
  return spellings;
}

/// Appends the places where a file may be if its folders were not copied with the model, the likeliest first.
void add_guesses(const std::string& name, SideFile kind, std::vector<std::string>& ways) {
  constexpr int kMostParts = 3;
  // A buffer's relative path is exact, and another buffer of the same name would give a wrong model.
  if (kind == SideFile::data && !name.starts_with('/') && name.find(':') == std::string::npos) return;
  const auto first = std::ssize(ways);
  std::size_t slash = name.size();
  for (int parts = 0; parts < kMostParts && slash != 0; ++parts) {
    slash = name.rfind('/', slash - 1);
    if (slash == std::string::npos) break;
    ways.insert(ways.begin() + first, name.substr(slash + 1));
  }
  if (kind != SideFile::image) return;
  for (const char* folder : {"textures", "../textures"}) ways.push_back(child_name(folder, leaf_name(name)));
}

}  // namespace

std::string quotable(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
  return text.size() > kLongest ? shown + "..." : shown;
}

std::string without_percent_escapes(std::string_view uri) {
  std::string name;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    std::uint8_t code = 0;
    const bool escape = uri[i] == '%' && digits.size() == 2 && read_number(digits, code, 16).rest.empty();
    name += escape ? static_cast<char>(code) : uri[i];
    if (escape) i += 2;
  }
  return name;
}

Folder::Folder(const std::filesystem::path& path, ResourceBudget& budget) : budget_(&budget) {
  std::error_code error;
  root_ = resolved(path, error);
}

Folder::Folder(const FileTree& zip, std::string_view name, ResourceBudget& budget)
    : budget_(&budget), zip_(&zip), root_(fmt::format("/{}", name)) {}

Folder Folder::around(const Reading& reading) {
  const std::filesystem::path& file = reading.path;
  if (reading.tree != nullptr) return {*reading.tree, parent_name(file.generic_string()), reading.budget};
  Folder folder(file.empty() ? file : (std::filesystem::path(".") / file).parent_path(), reading.budget);
  folder.on_read_ = reading.options.on_named_file;
  return folder;
}

Result<std::filesystem::path> Folder::follow(std::filesystem::path from, std::string name, SideFile kind) {
  constexpr std::size_t kLongestPath = 4096;
  CAIRN_TRY(budget_->work(2000));
  std::ranges::replace(name, '\\', '/');
  const auto outside = [&] { return fail(ErrorCode::damaged, "'{}' is outside the folder", quotable(name)); };
  const auto missing = [&] { return fail(ErrorCode::io, "'{}' was not found", quotable(name)); };
  if (root_.empty() || name.empty() || name.size() > kLongestPath || name.find('\0') != std::string::npos ||
      !is_path_text(name))
    return missing();
  const std::filesystem::path way = std::filesystem::path(name).lexically_normal();
  if (way.has_root_path() || (*way.begin() == ".." && zip_ == nullptr && !may_lie_outside(way, kind))) return outside();

  for (const std::filesystem::path& part : way) {
    from = part == ".." ? from.parent_path() : entry_named(from, part);
    if (from.empty()) return missing();
  }
  if (zip_ != nullptr) return zipped_files_.contains(from) ? Result<std::filesystem::path>(from) : missing();
  std::error_code error;
  from = resolved(from, error);
  if (error) return missing();
  if (std::ranges::mismatch(root_, from).in1 != root_.end() && !may_lie_outside(from, kind)) return outside();
  if (!is_regular_file(from, error)) return missing();
  return from;
}

Result<std::filesystem::path> Folder::search(const std::string& name, SideFile kind,
                                             const std::filesystem::path& named_by) {
  const std::vector<std::string> spellings = spellings_of(name);
  std::vector<std::string> ways = spellings;
  for (const std::string& spelling : spellings) add_guesses(spelling, kind, ways);
  std::vector<std::filesystem::path> starts{named_by.empty() ? root_ : named_by.parent_path()};
  if (starts.front() != root_) starts.push_back(root_);
  for (const std::string& way : ways) {
    for (const std::filesystem::path& start : starts) {
      if (auto found = follow(start, way, kind)) return found;
    }
  }
  return follow(starts.front(), name, kind);
}

Result<Buffer> Folder::read(const std::filesystem::path& found) {
  constexpr std::uint64_t kMaxNamedFileBytes = std::uint64_t{4} << 30;
  // A zip's entry may unpack to far more than the zip's size, so check its size before unpacking it.
  const std::uint64_t most_unpacked = std::min(kMaxNamedFileBytes, budget_->room());
  CAIRN_ASSIGN(Buffer bytes, zip_ != nullptr ? zip_->read(found.relative_path().generic_string(), most_unpacked)
                                             : read_file(found, kMaxNamedFileBytes));
  if (on_read_) on_read_(found);
  CAIRN_TRY(budget_->hold(bytes.size()));
  return bytes;
}

std::filesystem::path Folder::entry_named(const std::filesystem::path& folder, const std::filesystem::path& name) {
  std::error_code error;
  if (zip_ == nullptr && exists(folder / name, error)) return folder / name;
  const auto& entries = entries_of(folder);
  if (zipped_files_.contains(folder / name)) return folder / name;
  const auto entry = entries.find(lower_case(name.string()));
  return entry != entries.end() ? entry->second : std::filesystem::path();
}

const std::map<std::string, std::filesystem::path>& Folder::entries_of(const std::filesystem::path& folder) {
  const auto [listing, added] = listings_.try_emplace(folder);
  std::map<std::string, std::filesystem::path>& entries = listing->second;
  if (!added) return entries;
  // Of two names that differ only in case, take the same one whatever order the system lists them in.
  const auto add = [&](const std::filesystem::path& path) {
    std::filesystem::path& known = entries[lower_case(path.filename().string())];
    known = std::max(known, path);
  };
  if (zip_ != nullptr) {
    for (const FileTree::Entry& entry : zip_->list(folder.relative_path().generic_string())) {
      add("/" + entry.name);
      if (!entry.is_folder) zipped_files_.insert("/" + entry.name);
    }
    return entries;
  }
  for (const std::filesystem::path& path : cairn::entries_of(folder)) add(folder / path.filename());
  return entries;
}

}  // namespace cairn
