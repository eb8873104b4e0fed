#include "support/allocations.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations_on_this_thread = 0;

void* counted_malloc(std::size_t size) noexcept {
  ++allocations_on_this_thread;
  return std::malloc(std::max<std::size_t>(size, 1));
}

}  // namespace

std::size_t cairn::allocation_count() { return allocations_on_this_thread; }

void* operator new(std::size_t size) {
  void* memory = counted_malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return counted_malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
