#include "publish/viewer_files.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/file.hpp"

namespace cairn::published {
namespace {

constexpr std::uint64_t kMaxViewerFileBytes = 64 << 20;
constexpr std::string_view kPlainTitle = "<title>Cairn</title>";

std::string as_html(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    switch (letter) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      default: html += letter;
    }
  }
  return html;
}

}  // namespace

Result<ViewerFiles> ViewerFiles::read(const std::filesystem::path& folder, std::string_view title,
                                      std::string_view manifest) {
  ViewerFiles viewer;
  for (const std::filesystem::path& path : entries_of(folder)) {
    CAIRN_ASSIGN(const Buffer bytes, read_file(path, kMaxViewerFileBytes));
    viewer.files[path.filename().string()] = as_text(bytes);
  }
  std::uint64_t hash = 0;
  for (const auto& [name, content] : viewer.files) hash = XXH3_64bits_withSeed(content.data(), content.size(), hash);
  viewer.hash = fmt::format("{:016x}", hash);

  std::string& page = viewer.files[std::string(kPageName)];
  if (page.find(kPlainTitle) == std::string::npos)
    return fail(ErrorCode::invalid_argument, "{}: this folder does not hold Cairn's viewer", folder.string());
  for (const std::string_view link : {"\"viewer.js", "\"viewer.css"}) {
    if (const std::size_t at = page.find(link); at != std::string::npos)
      page.insert(at + link.size(), fmt::format("?v={}", viewer.hash));
  }
  page.replace(page.find(kPlainTitle), kPlainTitle.size(),
               fmt::format("<meta name=\"cairn-world\" content=\"{}\" data-viewer=\"{}\" />\n    <title>{}</title>",
                           manifest, viewer.hash, as_html(title)));
  return viewer;
}

}  // namespace cairn::published
