// Every row of the table, in every family and form: llvm-mc must assemble our text to our bytes, and they must decode.
#include "random_instruction.h"

#include "amdgpu/isa/decode.h"
#include "amdgpu/isa/encode.h"
#include "amdgpu/isa/print.h"
#include "amdgpu/isa/rules.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <vector>

namespace lanec::amdgpu {
namespace {

constexpr unsigned samples_per_form = 4;

using Code = llvm::SmallVector<uint32_t, 5>;

struct Sample {
  std::string text;
  Code code;
};

struct Assembled {
  Code code;
  std::string error;
};

class TemporaryFile {
public:
  TemporaryFile() {
    EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("lanec-isa", "s", path_));
    remover_.setFile(path_);
  }
  llvm::StringRef path() const { return path_; }
  std::string read() const { return llvm::MemoryBuffer::getFile(path_).get()->getBuffer().str(); }

private:
  llvm::SmallString<64> path_;
  llvm::FileRemover remover_;
};

unsigned parse_number(llvm::StringRef text) {
  unsigned value = 0;
  EXPECT_FALSE(text.trim().consumeInteger(0, value)) << text.str();
  return value;
}

// The listing repeats the label before each sample, followed by its encoding or by the dwords of a .long.
void read_listing(llvm::StringRef listing, std::vector<Assembled>& results) {
  unsigned current = 0;
  for (llvm::StringRef line : llvm::split(listing, '\n')) {
    llvm::StringRef bytes = line.split("encoding: [").second;
    if (line.consume_front("sample")) {
      current = parse_number(line);
    } else if (line.consume_front("\t.long")) {
      results[current].code.push_back(parse_number(line));
    } else if (!bytes.empty()) {
      unsigned count = 0;
      for (llvm::StringRef byte : llvm::split(bytes, ',')) {
        results[current].code.resize(count / 4 + 1);
        results[current].code.back() |= parse_number(byte) << count++ % 4 * 8;
      }
    }
  }
}

void read_errors(llvm::StringRef errors, std::vector<Assembled>& results) {
  for (llvm::StringRef line : llvm::split(errors, '\n'))
    if (line.consume_front("<stdin>:") && line.contains("error"))
      results[parse_number(line) - 1].error = line.str();
}

std::string hex(const Code& code) {
  std::string text;
  for (uint32_t dword : code)
    text += llvm::utohexstr(dword, true, 8) + " ";
  return text;
}

struct Target {
  const char* name;
  const char* chip;
  unsigned wave_size;
  bool asks_for_halves = false; // where llvm-mc knows v0.h only as an option
};

void PrintTo(const Target& target, std::ostream* out) { // NOLINT(readability-identifier-naming): GoogleTest's name
  *out << target.name;
}

class AgainstLlvmMc : public testing::TestWithParam<Target> {
protected:
  AgainstLlvmMc() { chip_.assembly_names_halves |= GetParam().asks_for_halves; }

  void add(const Instruction& instruction) {
    Sample sample{to_string(chip_, wave_size_, instruction)};
    encode(chip_, instruction, sample.code);
    EXPECT_EQ(encoded_size(chip_, instruction), 4 * sample.code.size()) << sample.text;
    expect_decodes_to(sample, instruction, std::nullopt);
    samples_.push_back(std::move(sample));
  }

  void add_pair(const Instruction& x, const Instruction& y) {
    Sample sample;
    llvm::raw_string_ostream out(sample.text);
    print_dual(out, chip_, wave_size_, x, y);
    encode_dual(chip_, x, y, sample.code);
    expect_decodes_to(sample, x, y);
    samples_.push_back(std::move(sample));
  }

  void expect_decodes_to(const Sample& sample, const Instruction& first, const std::optional<Instruction>& second) {
    std::optional<Decoded> decoded = decode(chip_, sample.code);
    if (!decoded)
      ADD_FAILURE() << sample.text << " => unknown";
    else if (decoded->instruction != first || decoded->second != second || decoded->size != 4 * sample.code.size())
      ADD_FAILURE() << sample.text << " => decoded as " << to_string(chip_, wave_size_, decoded->instruction);
    EXPECT_FALSE(decode(chip_, std::span(sample.code).first(sample.code.size() - 1))) << sample.text;
  }

  std::vector<Assembled> assemble() const {
    TemporaryFile input;
    TemporaryFile listing;
    TemporaryFile errors;
    std::error_code error;
    llvm::raw_fd_ostream out(input.path(), error);
    for (size_t index = 0; index < samples_.size(); ++index)
      out << "sample" << index << ": " << samples_[index].text << '\n';
    out.close();

    std::string program = LLVM_TOOLS_DIR "/llvm-mc";
    std::string cpu = "-mcpu=" + std::string(chip_.name);
    std::string features = "-mattr=+wavefrontsize" + std::to_string(wave_size_);
    if (GetParam().asks_for_halves)
      features += ",+real-true16";
    int status =
        llvm::sys::ExecuteAndWait(program, {program, "-triple=amdgcn-amd-amdhsa", "-show-encoding", cpu, features},
                                  std::nullopt, {input.path(), listing.path(), errors.path()});
    EXPECT_EQ(status, 0);
    std::vector<Assembled> results(samples_.size());
    read_listing(listing.read(), results);
    read_errors(errors.read(), results);
    return results;
  }

  void expect_llvm_mc_agrees() const {
    ASSERT_FALSE(samples_.empty());
    // Dwords in place of text prove nothing, so they must stay the exception.
    auto is_raw = [](const Sample& sample) { return sample.text.starts_with(".long"); };
    size_t raw = llvm::count_if(samples_, is_raw);
    EXPECT_LT(raw, samples_.size() / (chip_.has_true16 && !chip_.assembly_names_halves ? 5 : 50));
    for (auto [sample, theirs] : llvm::zip_equal(samples_, assemble())) {
      if (!theirs.error.empty())
        ADD_FAILURE() << sample.text << " => " << theirs.error;
      else if (theirs.code != sample.code)
        ADD_FAILURE() << sample.text << " => ours " << hex(sample.code) << "theirs " << hex(theirs.code);
    }
  }

  std::vector<Opcode> opcodes_with(Encoding encoding) const {
    std::vector<Opcode> opcodes;
    for (unsigned index = 0; index < opcode_count; ++index) {
      auto opcode = static_cast<Opcode>(index);
      if (!has_encoding(chip_, opcode, encoding))
        continue;
      // Then `native` is another name for `vop3`.
      Format format = format_on(chip_, opcode);
      if (encoding != Encoding::native || (format != Format::vop3 && format != Format::vop3p))
        opcodes.push_back(opcode);
    }
    return opcodes;
  }

  void add_samples(Opcode opcode, Encoding encoding) {
    for (unsigned count = 0; count < samples_per_form; ++count) {
      std::optional<Instruction> instruction = random_.make(opcode, encoding);
      ASSERT_TRUE(instruction) << info(opcode).name << " => has no legal operands in form " << int(encoding);
      add(*instruction);
    }
  }

  void add_pairs(Opcode first, Opcode second) {
    for (unsigned attempts = 0, found = 0; attempts < 200 && found < samples_per_form; ++attempts) {
      Instruction x = random_.make(first, Encoding::dual).value();
      Instruction y = random_.make(second, Encoding::dual).value();
      if (has_literal(x) && has_literal(y))
        y.literal = x.literal;
      // gfx12 lets both halves read one VGPR, but llvm-mc 22 doesn't.
      auto is_shared = [&](unsigned index) {
        return x.sources[index].is_vgpr() && x.sources[index] == y.sources[index];
      };
      if (!dual_problem(chip_, wave_size_, x, y) && !is_shared(0) && !is_shared(1)) {
        add_pair(x, y);
        ++found;
      }
    }
  }

  Chip chip_ = *find_chip(GetParam().chip);
  unsigned wave_size_ = GetParam().wave_size;
  // --gtest_shuffle picks other seeds.
  RandomInstructions random_{chip_, wave_size_,
                             GTEST_FLAG_GET(shuffle) ? unsigned(testing::UnitTest::GetInstance()->random_seed()) : 0};
  std::vector<Sample> samples_;
};

TEST_P(AgainstLlvmMc, EveryOpcodeInEveryForm) {
  using enum Encoding;
  for (Encoding encoding : {native, vop3, sdwa, dpp16, dpp8, vop3_dpp16, vop3_dpp8})
    for (Opcode opcode : opcodes_with(encoding))
      add_samples(opcode, encoding);
  for (Opcode first : opcodes_with(dual))
    for (Opcode second : opcodes_with(dual))
      add_pairs(first, second);
  expect_llvm_mc_agrees();
}

// A chip for each set of instructions.
constexpr Target targets[] = {
    {"gfx900", "gfx900", 64},
    {"gfx904", "gfx904", 64},
    {"gfx906", "gfx906", 64},
    {"gfx908", "gfx908", 64},
    {"gfx90a", "gfx90a", 64},
    {"gfx942", "gfx942", 64},
    {"gfx950", "gfx950", 64},
    {"gfx1010", "gfx1010", 32},
    {"gfx1012_wave64", "gfx1012", 64},
    {"gfx1030", "gfx1030", 32},
    {"gfx1030_wave64", "gfx1030", 64},
    {"gfx1100", "gfx1100", 32},
    {"gfx1100_wave64", "gfx1100", 64},
    {"gfx1151", "gfx1151", 32},
    {"gfx1201", "gfx1201", 32},
    {"gfx9_generic", "gfx9-generic", 64},
    {"gfx9_4_generic", "gfx9-4-generic", 64},
    {"gfx1201_wave64_halves", "gfx1201", 64, true},
};
INSTANTIATE_TEST_SUITE_P(, AgainstLlvmMc, testing::ValuesIn(targets), testing::PrintToStringParamName());

} // namespace
} // namespace lanec::amdgpu
