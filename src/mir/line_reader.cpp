// The tokens of machine IR text.
#include "mir/line_reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace lanec::mir {

bool LineReader::next_line() {
  if (!at_end())
    fail_expecting("the end of the line");
  while (at_end() && !text_.empty()) {
    std::tie(line_, text_) = text_.split('\n');
    line_ = line_.trim();
    ++number_;
  }
  return !at_end();
}

void LineReader::fail_expecting(const llvm::Twine& wanted) const {
  if (at_end())
    fail("expected " + wanted + " before the end of the line");
  std::string found;
  llvm::raw_string_ostream(found).write_escaped(line_.take_until(llvm::isSpace).take_front(40));
  fail("expected " + wanted + ", found `" + found + "`");
}

llvm::StringRef LineReader::next_word() const {
  return line_.take_while(spelling::is_word_character);
}

bool LineReader::accept(llvm::StringRef token) {
  if (spelling::is_word_character(token.front()) ? next_word() != token : !line_.starts_with(token))
    return false;
  advance(token.size());
  return true;
}

void LineReader::expect(llvm::StringRef token) {
  if (!accept(token))
    fail_expecting("`" + token + "`");
}

bool LineReader::accept_key(llvm::StringRef key) {
  if (!line_.starts_with(key) || !line_.drop_front(key.size()).starts_with("="))
    return false;
  advance(key.size() + 1);
  return true;
}

llvm::StringRef LineReader::word() {
  llvm::StringRef result = next_word();
  if (result.empty())
    fail_expecting("a name");
  advance(result.size());
  return result;
}

std::string LineReader::name() {
  if (!line_.consume_front("\""))
    return word().str();
  std::string result;
  while (!line_.starts_with("\"")) {
    uint8_t byte = 0;
    if (line_.empty())
      fail("a quoted name doesn't end");
    if (line_.front() != '\\' || line_.starts_with("\\\\")) {
      result += line_.front();
      line_ = line_.drop_front(line_.front() == '\\' ? 2 : 1);
    } else if (line_.size() >= 3 && llvm::tryGetHexFromNibbles(line_[1], line_[2], byte)) {
      result += static_cast<char>(byte);
      line_ = line_.drop_front(3);
    } else {
      fail("a backslash needs two hexadecimal digits");
    }
  }
  advance(1);
  return result;
}

std::optional<unsigned> LineReader::accept_one_of(spelling::Names names) {
  llvm::StringRef wanted = next_word();
  const auto* found = llvm::find(names, wanted);
  if (wanted.empty() || found == names.end())
    return {};
  advance(wanted.size());
  return found - names.begin();
}

bool LineReader::accept_field(llvm::StringRef key, bool& field) {
  if (!accept_key(key))
    return false;
  field = number<unsigned>(1) != 0;
  return true;
}

bool LineReader::accept_field(llvm::StringRef key, llvm::Align& field) {
  uint64_t bytes = 0;
  if (!accept_field(key, bytes))
    return false;
  if (!llvm::isPowerOf2_64(bytes))
    fail("an alignment must be a power of two");
  field = llvm::Align(bytes);
  return true;
}

} // namespace lanec::mir
