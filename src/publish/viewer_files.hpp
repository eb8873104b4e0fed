#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cairn/result.hpp"

namespace cairn::published {

inline constexpr std::string_view kPageName = "index.html";

/// The files that a site gets from the viewer.
struct ViewerFiles {
  /// The page is given its title, the path of the manifest, and links that no cache can answer with another viewer.
  static Result<ViewerFiles> read(const std::filesystem::path& folder, std::string_view title,
                                  std::string_view manifest);

  std::map<std::string, std::string, std::less<>> files;
  std::string hash;  ///< That of the files as they were built.
};

}  // namespace cairn::published
