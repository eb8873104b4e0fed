#include "formats/formats.hpp"

#include <array>

#include "base/error.hpp"

namespace cairn {
namespace {

/// In the order that they are tried. Those with no signature come last.
auto all_formats() {
  return std::array{
      voxlap_vxl_format(),
      aos_vxl_format(),
  };
}

}  // namespace

Result<WorldState> read_any_format(Bytes bytes) {
  for (const Format& format : all_formats()) {
    if (!format.recognize(bytes)) continue;
    CAIRN_ASSIGN(WorldState state, format.read(bytes));
    state.source.format = format.name;
    return state;
  }
  return fail(ErrorCode::unsupported, "this is not a format that Cairn reads");
}

}  // namespace cairn
