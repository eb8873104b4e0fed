#include "common/text_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "common/values.hpp"
#include "platform/shell.hpp"

namespace cairn::cli {
namespace {

constexpr std::size_t kMaxTextBytes = std::size_t{64} << 20;
constexpr std::size_t kMaxTextLines = 1'000'000;

/// A spreadsheet's error values also start with #, and such a row must not be skipped silently.
bool is_comment(std::string_view line) {
  constexpr std::array kErrors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  return line.starts_with('#') &&
         std::ranges::none_of(kErrors, [&](const char* error) { return line.starts_with(error); });
}

/// Cuts text that comes in pieces into lines.
class LineCutter {
 public:
  explicit LineCutter(const LineVisitor& visit) : visit_(visit) {}

  std::size_t pending() const { return line_.size(); }

  Result<void> add(std::string_view piece) {
    for (const char letter : piece) {
      const bool after_return = std::exchange(last_, letter) == '\r';
      if (letter != '\r' && letter != '\n') {
        line_ += letter;
      } else if (letter == '\r' || !after_return) {
        CAIRN_TRY(end_line());
      }
    }
    return {};
  }

  Result<void> end_line() {
    if (++number_ == 1 && line_.starts_with("\xEF\xBB\xBF")) line_.erase(0, 3);
    const Line line{number_, std::string(trimmed(line_))};
    line_.clear();
    return line.text.empty() || is_comment(line.text) ? Result<void>() : visit_(line);
  }

 private:
  const LineVisitor& visit_;
  std::string line_;
  std::size_t number_ = 0;
  char last_ = 0;
};

}  // namespace

Result<void> for_each_line(const std::filesystem::path& path, const LineVisitor& visit, std::size_t most_bytes) {
  const auto failure = [&](ErrorCode code, std::string_view cause) {
    return Error{code, fmt::format("{}: {}", path.string(), cause)};
  };
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(
      path == "-" ? gzdopen(duplicate_standard_input(), "rb") : gzopen(path.string().c_str(), "rb"), gzclose);
  if (file == nullptr) return failure(ErrorCode::io, std::generic_category().message(errno));

  LineCutter cutter(visit);
  std::array<char, 65536> piece;
  std::size_t bytes = 0;
  for (int size = 0; (size = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    const std::string_view text(piece.data(), size);
    if (text.find('\0') != std::string_view::npos) {
      return failure(ErrorCode::unsupported, "it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    }
    bytes += text.size();
    if (bytes > most_bytes)
      return failure(ErrorCode::too_large, fmt::format("the limit for a text file is {} MiB", most_bytes >> 20));
    CAIRN_TRY(cutter.add(text));
    if (cutter.pending() > kMaxTextBytes) return failure(ErrorCode::too_large, "the limit for a line is 64 MiB");
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) return failure(ErrorCode::io, std::generic_category().message(errno));
  if (status != Z_OK) return failure(ErrorCode::damaged, "its gzip data is damaged or cut short");
  return cutter.end_line();
}

Result<std::vector<Line>> read_lines(const std::filesystem::path& path) {
  std::vector<Line> lines;
  const auto keep = [&](const Line& line) -> Result<void> {
    if (lines.size() == kMaxTextLines) {
      return Error{ErrorCode::too_large,
                   fmt::format("{}: the limit for a text file is {} lines", path.string(), kMaxTextLines)};
    }
    lines.push_back(line);
    return {};
  };
  CAIRN_TRY(for_each_line(path, keep, kMaxTextBytes));
  return lines;
}

}  // namespace cairn::cli
