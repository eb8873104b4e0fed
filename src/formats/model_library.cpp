#include <map>

#include "base/error.hpp"
#include "cairn/io.hpp"
#include "platform/names.hpp"
#include "store/world_pool.hpp"

namespace cairn {

struct ModelLibrary::State {
  explicit State(OpenOptions given) : options(std::move(given)), pool(options.max_memory) {}

  OpenOptions options;
  WorldPool pool;
  std::map<std::pair<std::filesystem::path, std::string>, Snapshot> opened;  ///< Keyed by file and entry.
};

ModelLibrary::ModelLibrary(OpenOptions options) : state_(std::make_unique<State>(std::move(options))) {}
ModelLibrary::ModelLibrary(ModelLibrary&&) noexcept = default;
ModelLibrary& ModelLibrary::operator=(ModelLibrary&&) noexcept = default;
ModelLibrary::~ModelLibrary() = default;

Result<Snapshot> ModelLibrary::open(const std::filesystem::path& path, const std::string& entry) {
  std::error_code error;
  const std::filesystem::path file = resolved(path, error);
  const std::pair key(error ? path : file, entry);
  if (const auto known = state_->opened.find(key); known != state_->opened.end()) return known->second;
  state_->options.entry = entry;
  CAIRN_ASSIGN(const World world, cairn::open(path, state_->options));
  CAIRN_ASSIGN(Snapshot model, named(path, state_->pool.adopt(world.snapshot())));
  return state_->opened.emplace(key, std::move(model)).first->second;
}

}  // namespace cairn
