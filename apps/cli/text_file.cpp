#include "text_file.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

#include "values.hpp"

namespace cairn::cli {
namespace {

constexpr std::size_t kMaxTextBytes = std::size_t{64} << 20;

Result<std::string> read_text(const std::filesystem::path& path) {
  const auto failure = [&](ErrorCode code, std::string_view cause) {
    return tl::unexpected(Error{code, fmt::format("{}: {}", path.string(), cause)});
  };
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (file == nullptr) return failure(ErrorCode::io, std::generic_category().message(errno));

  std::string text;
  std::array<char, 65536> piece;
  for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    text.append(piece.data(), size);
    if (text.size() > kMaxTextBytes) return failure(ErrorCode::too_large, "the limit for a text file is 64 MiB");
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) return failure(ErrorCode::io, std::generic_category().message(errno));
  if (status != Z_OK) return failure(ErrorCode::damaged, "its gzip data is damaged or cut short");
  if (text.find('\0') != std::string::npos)
    return failure(ErrorCode::unsupported, "it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  return text;
}

}  // namespace

Result<std::vector<Line>> read_lines(const std::filesystem::path& path) {
  const auto text = read_text(path);
  if (!text) return tl::unexpected(text.error());
  std::string_view rest = *text;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);

  std::vector<Line> lines;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string_view line = trimmed(rest.substr(0, end));
    if (!line.empty() && !line.starts_with('#')) lines.push_back({number, std::string(line)});
    rest.remove_prefix(end);
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
  }
  return lines;
}

}  // namespace cairn::cli
