#pragma once

#include <string>

#include "base/bytes.hpp"

namespace cairn {

/// Whether the bytes start like a JSON object, or with a comment, after any byte-order mark.
bool starts_as_json(Bytes bytes);

/// Whether JSON has a member of this name at any depth, whose value starts with `first`. It only searches the text.
bool has_json_member(Bytes bytes, std::string_view name, std::string_view first = "");

/// Whether the bytes are meant to be a scene, which holds more than a world.
bool is_scene(Bytes bytes);

/// Describes a file that no reader recognises: what it seems to be, and what the user can do.
std::string describe_foreign(Bytes bytes);

}  // namespace cairn
