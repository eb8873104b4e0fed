#pragma once

#include "blocks/block_state.hpp"

namespace cairn::bedrock {

/// Returns the name that Java has for a Bedrock block, without its namespace. Bedrock's older names stand for whole
/// families, such as "wool", so it also depends on the states. A block that Java lacks keeps its name.
std::string java_block_name(const BlockState& stored);

/// Translates a block as far as its own states allow. The properties that depend on its neighbours or on its block
/// entity are left unset. A block that Java lacks keeps its name and its states.
BlockState java_block(const BlockState& stored);

}  // namespace cairn::bedrock
