#include "kit/disk.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <memory>
#include <nlohmann/json.hpp>

#include "kit/errors.hpp"
#include "platform/descriptor.hpp"
#include "platform/names.hpp"
#include "platform/process.hpp"

namespace cairn::editor {
namespace {

using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

Error system_failure(const Path& path, int number) {
  return failure(ErrorCode::io, "{}: {}", path.string(), std::generic_category().message(number));
}

bool is_there(const Path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

/// Returns false on a failure, and `errno` then says why.
bool write_draft(const Path& path, std::string_view text, bool gzipped) {
  GzipFile file(gzopen(path.string().c_str(), gzipped ? "wb" : "wT"), gzclose);
  return file != nullptr && gzfwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
         gzclose(file.release()) == Z_OK;
}

}  // namespace

Folders Folders::of_user() {
  const UserFolders user = user_folders();
  return {user.home, user.config / "cairn", user.data / "cairn", user.minecraft / "saves"};
}

Path Folders::of_input(const Path& input) const {
  const std::string whole = input.string();
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(whole.data()), whole.size());
  constexpr std::size_t kLongestStem = 200;
  std::string stem = input.stem().string().substr(0, kLongestStem);
  while (!is_path_text(stem)) stem.pop_back();
  return data / "inputs" / fmt::format("{}-{:08x}", stem, sum);
}

Result<std::string> read_text(const Path& path) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  const GzipFile file(gzopen(path.string().c_str(), "rb"), gzclose);
  if (file == nullptr) return system_failure(path, errno);
  std::string text;
  for (std::array<char, 1 << 16> piece{}; text.size() <= kMostBytes;) {
    const int count = gzread(file.get(), piece.data(), piece.size());
    if (count < 0) return failure(ErrorCode::damaged, "{}", gzerror(file.get(), nullptr));
    if (count == 0) return text;
    text.append(piece.data(), count);
  }
  return failure(ErrorCode::too_large, "{}: the file passes the limit of {} MiB", path.string(), kMostBytes >> 20);
}

Result<void> write_text(const Path& path, std::string_view text) {
  GzipFile old(gzopen(path.string().c_str(), "rb"), gzclose);
  if (old != nullptr && !may_write(path)) return system_failure(path, errno);
  const bool is_gzipped = old != nullptr && gzdirect(old.get()) == 0;
  old.reset();  // Windows replaces no file that zlib has open.
  std::error_code error;
  create_directories(path.parent_path(), error);
  const Path target = resolved_so_far(path, error);
  if (error) return system_failure(path, error.value());

  const Path draft = fmt::format("{}.{}.tmp", target.string(), random_hex());
  const Descriptor file = Descriptor::open(draft, Descriptor::Access::create_new);
  if (!file.is_open()) return system_failure(path, errno);
  file.inherit_access(target);
  const bool written = write_draft(draft, text, is_gzipped) && file.sync();
  if (written) error = replace_file(draft, target);
  if (written && !error) return {};
  const int cause = written ? error.value() : errno;
  remove(draft, error);
  return system_failure(path, cause);
}

Result<nlohmann::json> read_json(const Path& path) {
  if (!is_there(path)) return nlohmann::json::object();
  CAIRN_ASSIGN(auto text, read_text(path));
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return nlohmann::json::object();
  try {
    return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    return failure(ErrorCode::damaged, "{}: {}", path.string(), message.substr(message.find("] ") + 2));
  }
}

Path unused_path(const Path& folder, const std::string& stem, const std::string& extension) {
  Path path = folder / (stem + extension);
  for (int number = 2; is_there(path); ++number) {
    path = folder / fmt::format("{} {}{}", stem, number, extension);
  }
  return path;
}

std::string dimension_in_file_name(std::string dimension) {
  std::ranges::replace(dimension, '/', ' ');
  if (!is_valid_file_name(dimension)) std::ranges::replace(dimension, ':', ' ');
  return dimension;
}

std::string lower_cased(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

}  // namespace cairn::editor
