#pragma once

#include "common/step.hpp"

namespace cairn::cli {

struct ScriptStep {
  Edit edit;
  std::size_t line = 0;
};

/// Returns all the steps of a script, or its first error with the line number.
Result<std::vector<ScriptStep>> read_script(const std::filesystem::path& path, StepContext& context);

}  // namespace cairn::cli
