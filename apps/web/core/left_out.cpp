// Stubs for what the browser build leaves out: SQLite, zips, the mesh writers and the path tracer. They give an error
// if a file needs them.

#include "base/error.hpp"
#include "base/file_tree.hpp"
#include "formats/common/gzip.hpp"
#include "formats/gltf/gltf_reader.hpp"
#include "formats/obj/obj_reader.hpp"
#include "path/cpu_paths.hpp"
#include "store/database.hpp"

namespace cairn {
namespace {

tl::unexpected<Error> no_database() {
  return fail(ErrorCode::unsupported, "the browser does not open .cairn files; use 'cairn publish' on this one");
}

tl::unexpected<Error> too_large_for_the_browser() {
  return fail(ErrorCode::too_large, "it does not fit in the browser's memory; use 'cairn publish' on it");
}

tl::unexpected<Error> no_zip() {
  return fail(ErrorCode::unsupported, "the browser does not open zips; unpack this one, or use 'cairn publish' on it");
}

}  // namespace

// NOLINTNEXTLINE(readability-named-parameter)
Result<void> paths::draw_on_cpu(const Scene&, const FramePlan&, const RenderOptions&, std::shared_ptr<PathCache>&,
                                Frame&) {
  return fail(ErrorCode::unsupported, "the browser has no path tracer");
}

Format glb_format() { return {.name = "glb", .recognize = is_glb, .read = read_gltf}; }
Format gltf_format() { return {.name = "gltf", .recognize = is_gltf_text, .read = read_gltf}; }
Format obj_format() { return {.name = "obj", .recognize = is_obj, .read = read_obj}; }
Format tileset_format() { return {}; }

Result<std::shared_ptr<const FileTree>> FileTree::open_zip_file(const std::filesystem::path& /*path*/) {
  return no_zip();
}
Result<std::shared_ptr<const FileTree>> FileTree::open_zip(Bytes /*bytes*/, const std::filesystem::path& /*path*/) {
  return no_zip();
}

Result<void> gunzip_in_pieces(const FileContent& /*file*/, const std::function<Result<void>(Bytes)>& /*take*/) {
  return too_large_for_the_browser();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one keeps it.
GzipSink gzip_in_pieces(std::function<Result<void>(Bytes)> /*take*/) {
  return [](Bytes /*piece*/, bool /*is_last*/) -> Result<void> { return too_large_for_the_browser(); };
}

Result<std::unique_ptr<Database>> Database::open(const std::filesystem::path& /*path*/) { return no_database(); }
Result<std::unique_ptr<Database>> Database::open_copy(Bytes /*bytes*/) { return no_database(); }
Result<std::unique_ptr<Database>> Database::create(const Descriptor& /*file*/) { return too_large_for_the_browser(); }

// No connection is ever made, so these only satisfy the linker.
// NOLINTBEGIN(readability-convert-member-functions-to-static, readability-named-parameter)
class Vfs {};
Database::~Database() = default;
Result<std::unique_ptr<Database>> Database::create_in_memory() { return no_database(); }
Result<Blob> Database::bytes() { return no_database(); }
Result<void> Database::run_script(const char*) { return no_database(); }
Result<void> Database::run(const char*, Arguments, const std::function<void(Row)>&) { return no_database(); }
Result<std::uint64_t> Database::number(const char*, Arguments) { return no_database(); }
Result<Blob> Database::blob(const char*, Arguments) { return no_database(); }
Result<void> Database::transact(const char*, const std::function<Result<void>()>&) { return no_database(); }
std::uint64_t Database::Row::number(int) const {
  std::ignore = statement_;
  return 0;
}
Bytes Database::Row::bytes(int) const { return {}; }
// NOLINTEND(readability-convert-member-functions-to-static, readability-named-parameter)

}  // namespace cairn
