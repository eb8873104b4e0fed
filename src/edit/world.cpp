#include "edit/history.hpp"

namespace cairn {

World::World() : World(Snapshot()) {}

World::World(Snapshot snapshot, std::uint64_t history_bytes)
    : history_(memory_history(std::move(snapshot), history_bytes)) {}

World::World(std::unique_ptr<History> history) : history_(std::move(history)) {}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Snapshot World::snapshot() const { return history_->snapshot(); }

bool World::is_stored() const { return history_->is_stored(); }

SaveStatus World::save_status() const { return history_->save_status(); }

Result<void> World::flush() { return history_->flush(); }

void World::set_history(bool is_on) { history_->set_keeps_steps(is_on); }

Result<bool> World::undo() { return history_->undo(); }

Result<bool> World::redo() { return history_->redo(); }

World Internals::world(std::unique_ptr<History> history) { return World(std::move(history)); }

}  // namespace cairn
