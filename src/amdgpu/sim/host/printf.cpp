// C's and OpenCL's conversions, and the two kinds of record in a printf buffer.
#include "amdgpu/sim/host/printf.h"

#include "amdgpu/sim/alu/floats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>

namespace lanec::amdgpu::sim {
namespace {

constexpr i64 widest_field = 1 << 16;

llvm::StringRef take(llvm::StringRef& bytes, size_t size) {
  if (size > bytes.size())
    fault("a call of printf has fewer arguments than its format needs");
  return std::exchange(bytes, bytes.drop_front(size)).take_front(size);
}

u64 number_in(llvm::StringRef bytes) {
  u64 number = 0;
  std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
  return number;
}

llvm::StringRef up_to_null(llvm::StringRef bytes) {
  return bytes.split('\0').first;
}

class Arguments {
public:
  // Without sizes, they lie as in a message.
  explicit Arguments(llvm::StringRef bytes, std::optional<llvm::ArrayRef<unsigned>> sizes = {})
      : bytes_(bytes), sizes_(sizes) {}

  llvm::StringRef next() {
    if (!sizes_)
      return take(bytes_, 8);
    return take(bytes_, sizes_->empty() ? SIZE_MAX : sizes_->consume_front());
  }

  llvm::StringRef next_string() {
    return up_to_null(sizes_ ? next() : take(bytes_, llvm::alignTo(up_to_null(bytes_).size() + 1, 8)));
  }

private:
  llvm::StringRef bytes_;
  std::optional<llvm::ArrayRef<unsigned>> sizes_;
};

// %[flags][width][.precision][vN][length]letter
class Conversion {
public:
  // The format starts after the percent sign, and loses what is read.
  Conversion(llvm::StringRef& format, Arguments& arguments) : arguments_(arguments) {
    flags_ = take_any(format, "-+ #0").str();
    width_ = read_number(format);
    if (format.consume_front("."))
      precision_ = read_number(format);
    if (format.consume_front("v"))
      vector_length_ = std::max(read_number(format), 1);
    llvm::StringRef length = take_any(format, "hlLjzt");
    integer_width_ = length == "hh" ? 8 : length == "h" ? 16 : length.empty() || length == "hl" ? 32 : 64;
    letter_ = format.empty() ? '\0' : take(format, 1).front();
  }

  void print(llvm::raw_ostream& out) const {
    if (letter_ == '%') {
      out << '%';
    } else if (letter_ == 's') {
      print_as(out, "s", arguments_.next_string().str().c_str());
    } else {
      // A vector of three takes the room of four.
      llvm::StringRef bytes = arguments_.next();
      size_t size = bytes.size() / (vector_length_ == 3 ? 4 : vector_length_);
      for (int index = 0; index < vector_length_; ++index)
        print_number(out << (index == 0 ? "" : ","), bytes.substr(index * size, size));
    }
  }

private:
  static llvm::StringRef take_any(llvm::StringRef& format, llvm::StringRef characters) {
    return take(format, std::min(format.find_first_not_of(characters), format.size()));
  }

  int read_number(llvm::StringRef& format) const {
    i64 number = 0;
    if (format.consume_front("*"))
      number = i32(number_in(arguments_.next()));
    else
      take_any(format, "0123456789").getAsInteger(10, number);
    return int(std::clamp(number, -widest_field, widest_field));
  }

  template <typename T>
  void print_as(llvm::raw_ostream& out, const std::string& ending, T value) const {
    out << llvm::format(("%" + flags_ + "*.*" + ending).c_str(), width_, precision_, value);
  }

  void print_number(llvm::raw_ostream& out, llvm::StringRef bytes) const {
    u64 bits = number_in(bytes);
    unsigned width = std::min<unsigned>(integer_width_, 8 * bytes.size());
    auto is_one_of = [&](llvm::StringRef letters) { return letters.contains(letter_); };
    if (is_one_of("di"))
      print_as(out, "lld", static_cast<long long>(extract_field(i64(bits), 0, width)));
    else if (is_one_of("ouxX"))
      print_as(out, {'l', 'l', letter_}, static_cast<unsigned long long>(extract_field(bits, 0, width)));
    else if (is_one_of("fFeEgGaA"))
      print_as(out, {letter_},
               bytes.size() == 2   ? double(from_bits<Half>(bits))
               : bytes.size() == 4 ? from_bits<float>(bits)
                                   : from_bits<double>(bits));
    else if (is_one_of("cp"))
      out << llvm::format(("%" + flags_ + "*s").c_str(), width_,
                          (letter_ == 'p' ? hex(bits) : std::string{char(bits)}).c_str());
    else
      fault("the format of a printf has an unknown conversion");
  }

  Arguments& arguments_;
  std::string flags_;
  int width_ = 0;
  int precision_ = -1;
  int vector_length_ = 1;
  unsigned integer_width_ = 32;
  char letter_;
};

std::string apply_format(llvm::StringRef format, Arguments arguments) {
  std::string text;
  llvm::raw_string_ostream out(text);
  while (!format.empty()) {
    out << take(format, std::min(format.find('%'), format.size()));
    if (format.consume_front("%"))
      Conversion(format, arguments).print(out);
  }
  return text;
}

// The metadata spells a colon and some control characters as C would, and leaves a backslash as it is.
std::string unescape(llvm::StringRef format) {
  static constexpr std::pair<llvm::StringRef, char> escapes[] = {
      {"\\72", ':'}, {"\\a", '\a'}, {"\\b", '\b'}, {"\\f", '\f'}, {"\\n", '\n'}, {"\\r", '\r'}, {"\\v", '\v'}};
  std::string text;
  while (!format.empty()) {
    const auto* escape = llvm::find_if(escapes, [&](const auto& entry) { return format.consume_front(entry.first); });
    text += escape == std::end(escapes) ? take(format, 1).front() : escape->second;
  }
  return text;
}

// What follows the prefix in the format that has it.
llvm::StringRef find_format(llvm::ArrayRef<std::string> formats, const std::string& prefix) {
  for (llvm::StringRef format : formats)
    if (format.consume_front(prefix))
      return format;
  fault("the printf buffer names a format that the metadata lacks");
}

// A number and the arguments, for a format of the form NUMBER:COUNT:SIZE:...:TEXT.
void print_opencl_record(llvm::StringRef& records, llvm::ArrayRef<std::string> formats, const Printer& print) {
  llvm::StringRef format = find_format(formats, std::to_string(number_in(take(records, 4))) + ":");
  auto next_field = [&] {
    unsigned number = 0;
    if (format.consumeInteger(10, number) || !format.consume_front(":"))
      refuse("the metadata has a malformed printf format");
    return number;
  };
  std::vector<unsigned> sizes;
  size_t total = 0;
  for (unsigned count = next_field(); count != 0; --count)
    total += sizes.emplace_back(next_field());
  print(apply_format(unescape(format), Arguments(take(records, total), sizes)), false);
}

// Of clang's -mprintf-kind=buffered: flags and the size, and then a message, in which a hash may stand for a format of
// the form 0:0:HASH,TEXT.
void print_hip_record(llvm::StringRef& records, llvm::ArrayRef<std::string> formats, const Printer& print) {
  constexpr u32 to_standard_error = 1, has_hash = 2;
  u32 control = number_in(take(records, 4));
  llvm::StringRef message = take(records, size_t(control >> 2) - 4);
  if (!(control & has_hash))
    return print(format_message(message), control & to_standard_error);
  std::string hash = llvm::utohexstr(number_in(take(message, 8)), /*LowerCase=*/true);
  print(apply_format(find_format(formats, "0:0:" + hash + ","), Arguments(message)), control & to_standard_error);
}

} // namespace

std::string format_message(llvm::StringRef message) {
  Arguments arguments(message);
  llvm::StringRef format = arguments.next_string();
  return apply_format(format, arguments);
}

void print_records(llvm::StringRef records, llvm::ArrayRef<std::string> formats, const Printer& print) {
  bool is_hip = !formats.empty() && formats.front().starts_with("0:0:");
  while (!records.empty())
    (is_hip ? print_hip_record : print_opencl_record)(records, formats, print);
}

} // namespace lanec::amdgpu::sim
