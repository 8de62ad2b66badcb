// Reads and writes the header of an .npy file.
#include "amdgpu/sim/command/npy.h"

#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

namespace lanec::amdgpu::sim {
namespace {

constexpr llvm::StringLiteral magic = "\x93NUMPY";

// The size of a record type is not worked out; its bytes are taken as they are.
void check_description(llvm::StringRef dictionary, uint64_t data_size) {
  if (dictionary.contains("'>") || dictionary.contains("'|O"))
    refuse("the array is big-endian or holds objects");
  if (dictionary.contains("'descr': ["))
    return;
  llvm::SmallVector<llvm::StringRef> type;
  llvm::SmallVector<llvm::StringRef> shape;
  uint64_t size = 0;
  if (!llvm::Regex("'descr': *'[<|=]?[biufcSV]([0-9]+)'").match(dictionary, &type) ||
      !llvm::Regex("'shape': *\\(([0-9, ]*)\\)").match(dictionary, &shape) || type[1].getAsInteger(10, size))
    refuse("the array's header has no numeric type or no shape");
  for (llvm::StringRef text : llvm::split(shape[1], ','))
    if (uint64_t length = 0; !text.trim().getAsInteger(10, length))
      size = llvm::SaturatingMultiply(size, length);
  if (size != data_size)
    refuse(llvm::formatv("the array has {0} bytes, and its header says {1}", data_size, size));
}

} // namespace

size_t npy_header_size(llvm::StringRef file) {
  if (!file.starts_with(magic) || file.size() < 12 || file[6] < 1 || file[6] > 3)
    refuse("not a NumPy array");
  using namespace llvm::support::endian;
  size_t start = file[6] == 1 ? 10 : 12;
  size_t end = start + (file[6] == 1 ? read16le(file.data() + 8) : read32le(file.data() + 8));
  if (end > file.size())
    refuse("the array's header is cut short");
  check_description(file.slice(start, end), file.size() - end);
  return end;
}

std::string make_npy_header(llvm::StringRef pointer_type, uint64_t size) {
  llvm::StringRef type = llvm::StringSwitch<llvm::StringRef>(pointer_type.rtrim("*0123456789"))
                             .Case("char", "|i1")
                             .Case("short", "<i2")
                             .Case("ushort", "<u2")
                             .Case("int", "<i4")
                             .Case("uint", "<u4")
                             .Case("long", "<i8")
                             .Case("ulong", "<u8")
                             .Case("half", "<f2")
                             .Case("float", "<f4")
                             .Case("double", "<f8")
                             .Default("|u1");
  if (size % (type.back() - '0') != 0)
    type = "|u1";
  std::string dictionary =
      llvm::formatv("{{'descr': '{0}', 'fortran_order': False, 'shape': ({1},), }", type, size / (type.back() - '0'));
  // Version 1.0, and a length that makes the whole header 128 bytes.
  constexpr char length = 118;
  dictionary.resize(length - 1, ' ');
  return magic.str() + std::string{1, 0, length, 0} + dictionary + '\n';
}

} // namespace lanec::amdgpu::sim
