// Checks an AMDGPU object from any compiler without running it. docs/checker.md lists the rules.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdint>
#include <string>
#include <vector>

namespace lanec::amdgpu::check {

enum class Topic : uint8_t { layout, metadata, descriptor, control, operands, registers, wait, hazard };

struct Finding {
  std::string function;    // empty if it concerns the whole object
  uint32_t offset = 0;     // of the instruction, in bytes from the function's start
  std::string instruction; // empty if it concerns no instruction
  Topic topic = Topic::layout;
  std::string rule;
};

// Takes a relocatable or a linked object. Refuses a file that can't be read as one.
std::vector<Finding> check_object(llvm::StringRef file_contents);

// One line, without its end.
llvm::raw_ostream& operator<<(llvm::raw_ostream& out, const Finding& finding);

} // namespace lanec::amdgpu::check
