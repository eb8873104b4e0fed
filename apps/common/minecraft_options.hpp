#pragma once

#include <memory>

#include "cairn/io.hpp"
#include "common/options.hpp"
#include "common/progress_bar.hpp"

namespace cairn::cli {

/// --dimension, --unfinished and --strict.
void declare_minecraft_options(Options& options, MinecraftOptions& minecraft);

/// Shows the progress and the warnings of reading a file, and suppresses all but the first few warnings.
class ImportReporter {
 public:
  /// `options` must not be used once the reporter is gone.
  explicit ImportReporter(OpenOptions& options);
  ImportReporter(const ImportReporter&) = delete;
  ImportReporter& operator=(const ImportReporter&) = delete;
  ~ImportReporter();

 private:
  ProgressBar bar_;
  std::uint64_t warnings_ = 0;
};

}  // namespace cairn::cli
