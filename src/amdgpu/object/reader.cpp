// Reads the ELF structures of a linked code object.
#include "amdgpu/object/reader.h"

#include "support/error.h"

#include <llvm/Object/ELF.h>
#include <llvm/Support/MemoryBuffer.h>

namespace lanec::amdgpu {
namespace {

using namespace llvm::ELF;
using ElfFile = llvm::object::ELF64LEFile;

// Far above any real object, and low enough that a damaged size can't exhaust the host's memory.
constexpr uint64_t max_image_size = uint64_t(1) << 31;

template <typename T>
T checked(llvm::Expected<T> value) {
  if (!value)
    refuse("malformed code object: " + llvm::toString(value.takeError()));
  return std::forward<T>(*value);
}

void read_header(const ElfFile& elf, CodeObject& object) {
  const auto& header = elf.getHeader();
  if (!header.checkMagic() || header.getFileClass() != ELFCLASS64 || header.getDataEncoding() != ELFDATA2LSB ||
      header.e_machine != EM_AMDGPU || header.e_ident[EI_OSABI] != ELFOSABI_AMDGPU_HSA)
    refuse("not an AMDGPU code object");
  if (header.e_type != ET_DYN)
    refuse("the code object is not linked");
  unsigned abi = header.e_ident[EI_ABIVERSION];
  if (abi < ELFABIVERSION_AMDGPU_HSA_V4 || abi > ELFABIVERSION_AMDGPU_HSA_V6)
    refuse("only code object versions 4 to 6 are supported");
  if (header.e_phoff % 8 != 0)
    refuse("malformed code object: the program headers are misaligned");
  object.version = 4 + abi - ELFABIVERSION_AMDGPU_HSA_V4;
  object.elf_flags = header.e_flags;
}

void read_segments(const ElfFile& elf, CodeObject& object) {
  uint64_t end = 0;
  for (const auto& header : checked(elf.program_headers())) {
    if (header.p_type != PT_LOAD)
      continue;
    if (header.p_vaddr < end || header.p_vaddr > max_image_size || header.p_memsz > max_image_size - header.p_vaddr ||
        header.p_filesz > header.p_memsz)
      refuse("malformed code object: a segment is out of order or too large");
    end = header.p_vaddr + header.p_memsz;
    object.segments.push_back({header.p_vaddr, header.p_memsz, checked(elf.getSegmentContents(header)).vec(),
                               (header.p_flags & PF_W) != 0, (header.p_flags & PF_X) != 0});
  }
}

void read_symbols(const ElfFile& elf, const ElfFile::Elf_Shdr& table, CodeObject& object) {
  llvm::StringRef names = checked(elf.getStringTableForSymtab(table));
  for (const auto& symbol : checked(elf.symbols(&table)))
    if (symbol.isDefined())
      object.symbols.push_back(
          {checked(symbol.getName(names)).str(), symbol.st_value, symbol.st_size, symbol.getType() == STT_FUNC});
}

void read_relocations(const ElfFile& elf, const ElfFile::Elf_Shdr& section, CodeObject& object) {
  const auto* table = checked(elf.getSection(section.sh_link));
  for (const auto& entry : checked(elf.relas(section))) {
    const auto* symbol = checked(elf.getRelocationSymbol(entry, table));
    if (symbol && symbol->isUndefined() && symbol->getBinding() != STB_WEAK)
      refuse("undefined symbol " + checked(symbol->getName(checked(elf.getStringTableForSymtab(*table)))));
    object.relocations.push_back({entry.r_offset, entry.getType(false), symbol ? uint64_t(symbol->st_value) : 0,
                                  entry.r_addend, symbol && (symbol->isAbsolute() || symbol->isUndefined())});
  }
}

KernelDescriptor read_descriptor(const CodeObject& object, const CodeObject::Symbol& symbol) {
  if (symbol.address % KernelDescriptor::alignment != 0)
    refuse("the kernel descriptor " + symbol.name + " is misaligned");
  for (const CodeObject::Segment& segment : object.segments) {
    uint64_t offset = symbol.address - segment.address;
    if (offset < segment.contents.size() && segment.contents.size() - offset >= KernelDescriptor::size) {
      KernelDescriptor descriptor;
      std::copy_n(&segment.contents[offset], KernelDescriptor::size, descriptor.bytes().begin());
      return descriptor;
    }
  }
  refuse("the kernel descriptor " + symbol.name + " lies outside the loaded segments");
}

void add_kernels(ModuleMetadata metadata, CodeObject& object) {
  for (KernelMetadata& kernel : metadata.kernels) {
    auto symbol = llvm::find_if(object.symbols, [&](const auto& entry) { return entry.name == kernel.symbol; });
    if (symbol == object.symbols.end())
      refuse("the kernel descriptor " + kernel.symbol + " is not in the symbol table");
    object.kernels.push_back({std::move(kernel), read_descriptor(object, *symbol), symbol->address});
  }
}

void read_notes(const ElfFile& elf, const ElfFile::Elf_Shdr& section, CodeObject& object) {
  if (section.sh_offset % 4 != 0 || checked(elf.getSectionContents(section)).empty())
    refuse("malformed code object: a note is misaligned or empty");
  std::vector<llvm::StringRef> documents;
  llvm::Error error = llvm::Error::success();
  for (const auto& note : elf.notes(section, error))
    if (note.getType() == NT_AMDGPU_METADATA && note.getName() == "AMDGPU")
      documents.push_back(note.getDescAsStringRef(4));
  if (error)
    refuse("malformed code object: " + llvm::toString(std::move(error)));
  for (llvm::StringRef document : documents) {
    ModuleMetadata metadata = read_metadata(document);
    llvm::append_range(object.printf_formats, metadata.printf_formats);
    add_kernels(std::move(metadata), object);
  }
}

} // namespace

const CodeObject::Kernel* CodeObject::find_kernel(llvm::StringRef name) const {
  auto found = llvm::find_if(kernels, [&](const Kernel& kernel) { return kernel.metadata.name == name; });
  return found == kernels.end() ? nullptr : &*found;
}

const CodeObject::Symbol* CodeObject::function_at(uint64_t address) const {
  auto found = llvm::find_if(
      symbols, [&](const Symbol& symbol) { return symbol.is_function && address - symbol.address < symbol.size; });
  return found == symbols.end() ? nullptr : &*found;
}

CodeObject read_code_object(llvm::StringRef file_contents) {
  // The ELF structures are read in place, so they need an aligned copy.
  auto aligned = llvm::MemoryBuffer::getMemBufferCopy(file_contents);
  ElfFile elf = checked(ElfFile::create(aligned->getBuffer()));
  CodeObject object;
  read_header(elf, object);
  read_segments(elf, object);
  auto sections = checked(elf.sections());
  for (const auto& section : sections) {
    if (section.sh_type == SHT_SYMTAB) // what the ROCm loader reads
      read_symbols(elf, section, object);
    else if (section.sh_type == SHT_RELA && (section.sh_flags & SHF_ALLOC))
      read_relocations(elf, section, object);
  }
  for (const auto& section : sections)
    if (section.sh_type == SHT_NOTE)
      read_notes(elf, section, object);
  return object;
}

} // namespace lanec::amdgpu
