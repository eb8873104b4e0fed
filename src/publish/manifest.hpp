#pragma once

// The *manifest* is the one file of a site that changes under its name. page/site.ts reads it.

#include "cairn/publish.hpp"
#include "site/pack.hpp"

namespace cairn::published {

struct SiteWorld {
  std::string dimension{};
  PackName head{};
  Box bounds{};

  friend bool operator==(const SiteWorld&, const SiteWorld&) = default;
};

/// All that one run published.
struct SiteVersion {
  std::vector<SiteWorld> worlds{};
  std::optional<PackName> textures{};
  int tier = 0;
  bool keep_hidden = false;
  std::optional<Box> region{};
  std::int64_t until = 0;  ///< Once it has been replaced, the Unix time at which its files may go.

  friend bool operator==(const SiteVersion&, const SiteVersion&) = default;
};

struct Manifest {
  std::string viewer{};  ///< A hash of the viewer that can read it.
  std::string title{};
  std::vector<Marker> markers{};
  std::vector<SiteVersion> versions{};  ///< The newest is first.
};

std::string manifest_text(const Manifest& manifest);

/// Returns none if the text is not a manifest.
std::vector<SiteVersion> versions_in(std::string_view manifest);

}  // namespace cairn::published
