// Programs that are linked with this allocate through mimalloc.
#include <mimalloc.h>

#include <new>

namespace {

// A large cluster's events go all over its memory. With ordinary pages, a quarter of the time is
// spent on translating addresses.
[[gnu::constructor]] void use_large_pages() {
  mi_option_enable(mi_option_large_os_pages);
}

}  // namespace

// mimalloc's own would abort when memory runs out.
void* operator new(std::size_t size) {
  void* memory = mi_malloc(size);
  if (memory == nullptr) throw std::bad_alloc{};
  return memory;
}

void operator delete(void* memory) noexcept {
  mi_free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
  mi_free(memory);
}
