#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace cairn {

/// Returns the path of a third-party file, in CAIRN_SHARED or else in a folder named shared beside the source tree.
inline std::filesystem::path shared_file(const std::filesystem::path& name) {
  const char* chosen = std::getenv("CAIRN_SHARED");  // NOLINT(concurrency-mt-unsafe): nothing sets the environment.
  return std::filesystem::absolute(chosen != nullptr ? chosen : CAIRN_SOURCE_DIR "/../shared") / name;
}

/// `name` is as in "aos-vxl/mesa.vxl".
inline std::filesystem::path corpus_file(const std::filesystem::path& name) {
  return shared_file("corpus/voxels") / name;
}

inline bool has_corpus() { return std::filesystem::exists(corpus_file("truth.json")); }

}  // namespace cairn

/// Skips the test if the corpus is missing. Put it at the start of each test that reads `corpus_file`.
#define CAIRN_NEED_CORPUS() \
  if (!::cairn::has_corpus()) GTEST_SKIP() << "no corpus: set CAIRN_SHARED"
