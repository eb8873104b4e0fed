#include "store/journal.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "store/packer.hpp"

namespace cairn {
namespace {

constexpr std::string_view kJournalSignature = "Cairn's unfinished import, version 1\n";

tl::unexpected<Error> journal_failure(const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  return fail(ErrorCode::io, "{}: cannot write it: {}", path.string(), cause);
}

}  // namespace

Result<Journal> Journal::open(const std::filesystem::path& path) {
  Journal journal;
  journal.path_ = path;
  journal.file_ = Descriptor::open(path, Descriptor::Access::create);
  if (!journal.file_.is_open()) return journal_failure(path);
  if (journal.file_.try_lock() == Descriptor::Lock::held_by_another) {
    return fail(ErrorCode::busy, "{}: another import is writing it", path.string());
  }
  const Buffer start = journal.read(0, kJournalSignature.size());
  if (!kJournalSignature.starts_with(as_text(start))) {
    return fail(ErrorCode::io, "{}: it is in the way, and is not from an import by this Cairn; move it", path.string());
  }
  CAIRN_TRY(journal.write(as_bytes(kJournalSignature)));
  for (Head head; !journal.entry_at(journal.end_, head).empty(); journal.end_ += sizeof head + head.size) {
    journal.offsets_[head.key].push_back(journal.end_);
  }
  if (!journal.file_.resize(journal.end_)) return journal_failure(path);
  return journal;
}

Buffer Journal::read(std::uint64_t offset, std::uint64_t count) const {
  Buffer bytes(count);
  bytes.resize(file_.read_at(offset, bytes).value_or(0));
  return bytes;
}

Buffer Journal::entry_at(std::uint64_t offset, Head& head) const {
  constexpr std::uint64_t kLongestEntry = std::uint64_t{1} << 30;
  head = Cursor(read(offset, sizeof head)).read<Head>();
  if (head.size > kLongestEntry) return {};
  Buffer entry = read(offset + sizeof head, head.size);
  if (!unsealed(head.key, entry)) entry.clear();
  return entry;
}

std::vector<Blob> Journal::find(std::uint64_t key) const {
  std::vector<Blob> entries;
  const auto found = offsets_.find(key);
  if (found == offsets_.end()) return entries;
  for (const std::uint64_t offset : found->second) {
    Head head;
    const Buffer entry = entry_at(offset, head);
    if (const auto content = unsealed(key, entry)) entries.emplace_back(content->begin(), content->end());
  }
  return entries;
}

Result<void> Journal::write(Bytes bytes) {
  if (!file_.write_at(end_, bytes)) return journal_failure(path_);
  end_ += bytes.size();
  return {};
}

Result<void> Journal::append(std::uint64_t key, Bytes content) {
  const Blob entry = sealed(key, content);
  Blob head;
  put(head, Head{key, entry.size()});
  return write(head).and_then([&] { return write(entry); });
}

void Journal::remove() {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

}  // namespace cairn
