#include "snippet.h"

#include <gtest/gtest.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>

namespace lanec::amdgpu::sim {
namespace {

namespace field = descriptor_field;

std::vector<uint8_t> assemble(const std::string& chip, unsigned wave_size, const std::string& text) {
  llvm::SmallString<64> source;
  llvm::SmallString<64> output;
  if (llvm::sys::fs::createTemporaryFile("snippet", "s", source) ||
      llvm::sys::fs::createTemporaryFile("snippet", "o", output))
    refuse("no temporary file");
  llvm::FileRemover source_remover(source);
  llvm::FileRemover output_remover(output);
  std::error_code error;
  llvm::raw_fd_ostream(source, error) << text;
  std::string cpu = "-mcpu=" + chip;
  std::string wave = "-mattr=+wavefrontsize" + std::to_string(wave_size);
  if (llvm::sys::ExecuteAndWait(LLVM_TOOLS_DIR "/llvm-mc", {"llvm-mc", "-triple=amdgcn-amd-amdhsa", cpu, wave,
                                                            "-filetype=obj", source, "-o", output}))
    refuse("llvm-mc refuses:\n" + text);
  auto file = llvm::MemoryBuffer::getFile(output);
  auto elf = llvm::cantFail(llvm::object::ELF64LEFile::create((*file)->getBuffer()));
  for (const auto& section : llvm::cantFail(elf.sections()))
    if (section.sh_flags & llvm::ELF::SHF_EXECINSTR)
      return llvm::cantFail(elf.getSectionContents(section)).vec();
  return {};
}

unsigned wave_size_of(const Snippet& snippet) {
  return snippet.is_wave64 ? 64 : find_chip(snippet.chip)->default_wave_size;
}

KernelDescriptor describe(const Snippet& snippet, const Chip& chip) {
  KernelDescriptor descriptor;
  descriptor.set(field::group_segment_fixed_size, snippet.lds);
  descriptor.set(field::private_segment_fixed_size, snippet.scratch);
  descriptor.set(field::enable_private_segment, snippet.scratch != 0);
  descriptor.set(field::wavefront_size32, wave_size_of(snippet) == 32);
  descriptor.set(field::workgroup_processor_mode, chip.has_workgroup_processors);
  // 32 VGPRs, 8 AGPRs and 32 SGPRs.
  unsigned registers = chip.has_unified_vector_file ? 40 : 32;
  descriptor.set(field::vgpr_blocks, registers / chip.vgprs(wave_size_of(snippet)).encoding_granule - 1);
  descriptor.set(field::accum_offset, chip.has_unified_vector_file ? 7 : 0);
  descriptor.set(field::sgpr_blocks, chip.sgpr_file_size != 0 ? 3 : 0);
  descriptor.set(field::float_denorm_mode_32, unsigned(snippet.denormals));
  descriptor.set(field::float_denorm_mode_16_64, unsigned(snippet.denormals));
  descriptor.set(field::ieee_mode, snippet.ieee && !chip.has_split_counters);
  descriptor.set(field::dx10_clamp, !chip.has_split_counters);
  descriptor.set(field::user_sgpr_kernarg_segment_ptr, 1);
  descriptor.set(field::user_sgpr_count, 2);
  descriptor.set(field::system_sgpr_workgroup_id_x, 1);
  return descriptor;
}

} // namespace

CodeObject Snippet::object() const {
  const Chip& target = *find_chip(chip);
  std::string body = code;
  std::ranges::replace(body, ';', '\n');
  std::vector<uint8_t> text = assemble(chip, wave_size_of(*this),
                                       "s_load_dwordx4 s[4:7], s[0:1], 0\ns_waitcnt lgkmcnt(0)\n" + body +
                                           "\nv_lshlrev_b32 v31, 2, v0\nglobal_store_dword v31, v1, s[6:7]\n"
                                           "s_endpgm\n");
  KernelMetadata metadata{.name = "snippet", .kernarg_segment_size = 16, .max_flat_workgroup_size = 1024};
  for (uint32_t offset : {0, 8})
    metadata.args.push_back({.offset = offset, .size = 8, .value_kind = "global_buffer"});
  return {.elf_flags = target.elf_machine,
          .segments = {{.address = 0, .size = text.size(), .contents = text, .writable = false, .executable = true}},
          .symbols = {{"snippet", 0, text.size(), true}},
          .kernels = {{metadata, describe(*this, target), 0}}};
}

std::vector<uint32_t> Snippet::run(Statistics* statistics) const {
  Simulator simulator(object());
  std::vector<uint32_t> results(items != 0 ? items : wave_size_of(*this));
  auto count = uint32_t(results.size());
  uint64_t buffer = simulator.add_buffer("the buffer", 1024);
  uint64_t output = simulator.add_buffer("the results", size_t(4) * count);
  Statistics totals = simulator.run({.kernel = "snippet",
                                     .global_size = {count * groups, 1, 1},
                                     .local_size = {count, 1, 1},
                                     .arguments = {PointerArgument{buffer}, PointerArgument{output}},
                                     .max_instructions = 20'000'000,
                                     .weak_memory_seed = weak_memory_seed});
  if (statistics)
    *statistics = totals;
  std::memcpy(results.data(), simulator.buffer(output).data(), size_t(4) * count);
  return results;
}

std::string Snippet::fault_message() const {
  try {
    run();
    return "";
  } catch (const Fault& fault) {
    return fault.what();
  }
}

void check(std::initializer_list<Example> examples, const Snippet& snippet) {
  for (const Example& example : examples) {
    Snippet whole = snippet;
    whole.chip = example.chip;
    whole.code += example.code;
    SCOPED_TRACE(whole.chip + ": " + example.code);
    EXPECT_NO_THROW(EXPECT_EQ(whole.run()[example.lane], example.expected));
  }
}

} // namespace lanec::amdgpu::sim
