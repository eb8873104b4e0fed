#include "formats/folder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"

namespace cairn {

std::string quotable(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
  return text.size() > kLongest ? shown + "..." : shown;
}

Folder::Folder(const std::filesystem::path& path, Allowance& allowance) : allowance_(&allowance) {
  std::error_code error;
  root_ = canonical(path, error);
}

Folder Folder::around(const std::filesystem::path& file, Allowance& allowance) {
  return {file.empty() ? file : (std::filesystem::path(".") / file).parent_path(), allowance};
}

Result<std::filesystem::path> Folder::find(std::string name) {
  CAIRN_TRY(allowance_->work(2000));
  std::ranges::replace(name, '\\', '/');
  const auto outside = [&] { return fail(ErrorCode::damaged, "'{}' is outside the folder", quotable(name)); };
  const auto missing = [&] { return fail(ErrorCode::io, "'{}' was not found", quotable(name)); };
  const std::filesystem::path way = std::filesystem::path(name).lexically_normal();
  if (root_.empty() || way.empty() || name.find('\0') != std::string::npos) return missing();
  if (way.is_absolute() || *way.begin() == "..") return outside();

  std::error_code error;
  std::filesystem::path found = root_;
  for (const std::filesystem::path& part : way) {
    if (exists(found / part, error)) {
      found /= part;
      continue;
    }
    const auto& entries = entries_of(found);
    const auto entry = entries.find(lower_case(part.string()));
    if (entry == entries.end()) return missing();
    found = entry->second;
  }
  found = canonical(found, error);
  if (error) return missing();
  if (std::ranges::mismatch(root_, found).in1 != root_.end()) return outside();
  if (!is_regular_file(found, error)) return missing();
  return found;
}

Result<Buffer> Folder::read(const std::string& name) {
  constexpr std::uint64_t kMaxNamedFileBytes = std::uint64_t{4} << 30;
  CAIRN_ASSIGN(const std::filesystem::path path, find(name));
  CAIRN_ASSIGN(Buffer bytes, read_file(path, kMaxNamedFileBytes));
  if (earned_.insert(path).second) allowance_->earn(bytes.size());
  CAIRN_TRY(allowance_->hold(bytes.size()));
  return bytes;
}

const std::map<std::string, std::filesystem::path>& Folder::entries_of(const std::filesystem::path& folder) {
  const auto [listing, added] = listings_.try_emplace(folder);
  if (!added) return listing->second;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    // Of two that differ only in case, the same one is taken whatever order the system lists them in.
    std::filesystem::path& known = listing->second[lower_case(entry->path().filename().string())];
    known = std::max(known, entry->path());
  }
  return listing->second;
}

}  // namespace cairn
