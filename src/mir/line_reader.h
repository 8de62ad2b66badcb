// Reads the words, numbers and punctuation of machine IR text, a line at a time.
#pragma once

#include "mir/spelling.h"
#include "support/error.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Alignment.h>

#include <limits>
#include <optional>

namespace lanec::mir {

// What is missing or malformed is refused, with the line's number.
class LineReader {
public:
  explicit LineReader(llvm::StringRef text) : text_(text) {}

  // Moves to the next line that holds more than a comment. The current one must have been read to its end.
  bool next_line();
  unsigned line_number() const { return number_; }
  bool at_end() const { return line_.empty() || line_.front() == ';'; }
  char peek() const { return at_end() ? '\0' : line_.front(); }

  [[noreturn]] void fail(const llvm::Twine& cause) const { refuse(cause, number_); }
  [[noreturn]] void fail_expecting(const llvm::Twine& wanted) const;

  // Punctuation, or a whole word.
  bool accept(llvm::StringRef token);
  void expect(llvm::StringRef token);
  // `key=`.
  bool accept_key(llvm::StringRef key);

  llvm::StringRef word();
  // A word, or any bytes in quotes.
  std::string name();

  // The place of the next word among `names`.
  std::optional<unsigned> accept_one_of(spelling::Names names);
  template <typename Enumeration>
  Enumeration one_of(spelling::Names names, const char* wanted) {
    std::optional<unsigned> index = accept_one_of(names);
    if (!index)
      fail_expecting(wanted);
    return static_cast<Enumeration>(*index);
  }

  // In decimal, or in hexadecimal after 0x.
  template <typename Integer>
  Integer number(Integer largest = std::numeric_limits<Integer>::max()) {
    Integer result{};
    llvm::StringRef rest = line_;
    if (rest.consumeInteger(0, result) || result > largest)
      fail_expecting("a number in range");
    advance(line_.size() - rest.size());
    return result;
  }

  // Reads `key=NUMBER`, if that comes next.
  template <typename Integer>
  bool accept_field(llvm::StringRef key, Integer& field) {
    if (!accept_key(key))
      return false;
    field = number<Integer>();
    return true;
  }
  bool accept_field(llvm::StringRef key, bool& field);
  bool accept_field(llvm::StringRef key, llvm::Align& field);

private:
  llvm::StringRef next_word() const;
  void advance(size_t count) { line_ = line_.drop_front(count).ltrim(); }

  llvm::StringRef text_; // after the current line
  llvm::StringRef line_; // what is left of it
  unsigned number_ = 0;
};

} // namespace lanec::mir
