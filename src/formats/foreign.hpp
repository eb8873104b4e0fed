#pragma once

#include <string>

#include "base/bytes.hpp"

namespace cairn {

/// Whether the bytes start as JSON with an object in braces does, after any byte-order mark, or with a comment.
bool starts_as_json(Bytes bytes);

/// Whether JSON has a member of this name at any depth, whose value starts with `first`. It is not parsed.
bool has_json_member(Bytes bytes, std::string_view name, std::string_view first = "");

/// Whether the bytes are meant to be a scene, which holds more than a world.
bool is_scene(Bytes bytes);

/// For a file that no reader recognises: what it is, as far as that can be told, and what to do.
std::string describe_foreign(Bytes bytes);

}  // namespace cairn
