#pragma once

#include <gtest/gtest.h>

#include "cairn/io.hpp"
#include "store/database.hpp"
#include "store/hills.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {

/// A small .cairn world, w.cairn, in a folder of its own.
class StoredFile : public testing::Test {
 protected:
  StoredFile() { must(create_world(path, hills)); }

  std::uint64_t hash_on_disk() const { return world_hash(must(open(path)).snapshot()); }
  std::uint64_t ask(const char* sql) const { return must(must(Database::open(path))->number(sql)); }
  void tamper(const std::string& sql) const { must(must(Database::open(path))->run_script(sql.c_str())); }

  const Hills hills{{{-40, -8, -20}, {99, 50, 19}}};
  const TempDir folder;
  const std::filesystem::path path = folder / "w.cairn";
};

}  // namespace cairn
