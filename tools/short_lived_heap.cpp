// Replaces operator new in a command that runs for a few milliseconds.
//
// Most of such a run's cost in memory is the kernel's: a fault for each new page. So memory comes in huge pages, and
// blocks are cut from them in sequence. A freed block goes on a list for its size, and is never joined or given back.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

#include <sys/mman.h>

namespace {

constexpr size_t huge_page_size = 2 << 20;
constexpr size_t largest_block = huge_page_size / 4; // the C library serves larger ones
constexpr size_t granule = 16;
constexpr size_t largest_fine_block = 1024; // above this, sizes go up in quarters of a power of two
constexpr size_t class_count = 128;

// Lies just before each block.
struct Header {
  uint32_t size_class; // 0 for a block from the C library
  uint32_t offset;     // of such a block, in what the C library gave
};

struct FreeBlock {
  FreeBlock* next;
};

// A block that another thread frees moves to that thread.
struct Heap {
  char* next = nullptr;
  char* end = nullptr;
  FreeBlock* free_blocks[class_count] = {};
};
constinit thread_local Heap heap;

struct SizeClass {
  size_t index;
  size_t size;
};

constexpr SizeClass class_for(size_t size) {
  size_t last = size + sizeof(Header) - 1;
  if (last < largest_fine_block)
    return {last / granule + 1, (last | (granule - 1)) + 1};
  unsigned shift = std::bit_width(last) - 3;
  size_t quarters = (last >> shift) + 1;
  return {largest_fine_block / granule + 4 * shift + quarters - 32, quarters << shift};
}
static_assert(class_for(largest_fine_block).index > class_for(largest_fine_block - sizeof(Header)).index);
static_assert(class_for(largest_block).index < class_count);

Header& header_of(void* block) {
  return static_cast<Header*>(block)[-1];
}

bool add_page() {
  void* mapping = mmap(nullptr, 2 * huge_page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return false;
  char* page = static_cast<char*>(mapping) + -reinterpret_cast<uintptr_t>(mapping) % huge_page_size;
  madvise(page, huge_page_size, MADV_HUGEPAGE); // where the system has none, ordinary pages do
  heap.next = page + granule - sizeof(Header);
  heap.end = page + huge_page_size;
  return true;
}

void* allocate_large(size_t size, size_t alignment) {
  if (size > PTRDIFF_MAX)
    return nullptr;
  auto* memory = static_cast<char*>(std::malloc(size + alignment));
  if (!memory)
    return nullptr;
  size_t offset = alignment - reinterpret_cast<uintptr_t>(memory) % alignment;
  header_of(memory + offset) = {0, static_cast<uint32_t>(offset)};
  return memory + offset;
}

void* try_allocate(size_t size, size_t alignment = granule) {
  if (size > largest_block || alignment > granule) [[unlikely]]
    return allocate_large(size, alignment < granule ? granule : alignment);
  SizeClass size_class = class_for(size);
  if (FreeBlock* block = heap.free_blocks[size_class.index]) {
    heap.free_blocks[size_class.index] = block->next;
    return block;
  }
  if (static_cast<size_t>(heap.end - heap.next) < size_class.size && !add_page()) [[unlikely]]
    return nullptr;
  void* block = heap.next + sizeof(Header);
  heap.next += size_class.size;
  header_of(block).size_class = size_class.index;
  return block;
}

void* allocate(size_t size, size_t alignment = granule) {
  while (true) {
    if (void* block = try_allocate(size, alignment))
      return block;
    std::new_handler handler = std::get_new_handler();
    if (!handler)
      throw std::bad_alloc();
    handler();
  }
}

void release(void* block) {
  if (!block)
    return;
  Header header = header_of(block);
  if (header.size_class == 0) [[unlikely]]
    return std::free(static_cast<char*>(block) - header.offset);
  FreeBlock*& list = heap.free_blocks[header.size_class];
  list = new (block) FreeBlock{list};
}

} // namespace

// The library's other forms of new and delete call these.

void* operator new(size_t size) {
  return allocate(size);
}
void* operator new(size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<size_t>(alignment));
}
void operator delete(void* block) noexcept {
  release(block);
}
void operator delete(void* block, size_t /*size*/) noexcept {
  release(block);
}
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  release(block);
}
