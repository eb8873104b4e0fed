#include "kit/disk.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>

#include "kit/errors.hpp"

namespace cairn::editor {
namespace {

using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

tl::unexpected<Error> system_failure(const Path& path, int number) {
  return failure(ErrorCode::io, "{}: {}", path.string(), std::generic_category().message(number));
}

Path folder_from(const char* variable, const Path& otherwise) {
  const char* given = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): read before there are other threads.
  return given != nullptr && Path(given).is_absolute() ? given : otherwise;
}

}  // namespace

Folders Folders::of_user() {
  const Path home = folder_from("HOME", std::filesystem::current_path());
  return {home, folder_from("XDG_CONFIG_HOME", home / ".config") / "cairn",
          folder_from("XDG_DATA_HOME", home / ".local/share") / "cairn"};
}

Path Folders::of_input(const Path& input) const {
  const std::string& whole = input.native();
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(whole.data()), whole.size());
  constexpr std::size_t kLongestStem = 200;
  return data / "inputs" / fmt::format("{}-{:08x}", input.stem().string().substr(0, kLongestStem), sum);
}

Result<std::string> read_text(const Path& path) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  const GzipFile file(gzopen(path.c_str(), "rb"), gzclose);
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
  const GzipFile old(gzopen(path.c_str(), "rb"), gzclose);
  if (old != nullptr && access(path.c_str(), W_OK) != 0) return system_failure(path, errno);
  std::error_code error;
  create_directories(path.parent_path(), error);
  const Path target = weakly_canonical(path, error);
  if (error) return system_failure(path, error.value());

  const std::string draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) return system_failure(path, errno);
  const GzipFile file(gzdopen(descriptor, old != nullptr && gzdirect(old.get()) == 0 ? "wb" : "wT"), gzclose);
  if (old != nullptr) std::filesystem::permissions(draft, status(target, error).permissions(), error);
  if (gzfwrite(text.data(), 1, text.size(), file.get()) == text.size() && gzflush(file.get(), Z_FINISH) == Z_OK &&
      fsync(descriptor) == 0 && rename(draft.c_str(), target.c_str()) == 0) {
    return {};
  }
  const int cause = errno;
  unlink(draft.c_str());
  return system_failure(path, cause);
}

Result<nlohmann::json> read_json(const Path& path) {
  if (access(path.c_str(), F_OK) != 0) return nlohmann::json::object();
  EDITOR_LET(text, read_text(path));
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
  for (int number = 2; access(path.c_str(), F_OK) == 0; ++number) {
    path = folder / fmt::format("{} {}{}", stem, number, extension);
  }
  return path;
}

std::string folded(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

}  // namespace cairn::editor
