#pragma once

#include "common/step.hpp"

namespace cairn::cli {

struct ScriptStep {
  Edit edit;
  std::size_t line = 0;
};

/// All the steps of a script, or the first fault in it, with its line.
Result<std::vector<ScriptStep>> read_script(const std::filesystem::path& path, StepContext& context);

}  // namespace cairn::cli
