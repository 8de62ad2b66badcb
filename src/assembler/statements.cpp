// Assembles many statements in one run, each into a section of its own, and takes them out of the object again.
#include "assembler/run.h"
#include "support/error.h"

#include <llvm/Object/ELFObjectFile.h>

namespace lanec::assembler {
namespace {

namespace object = llvm::object;

constexpr llvm::StringLiteral section_prefix = ".statement.";

template <typename Result>
Result checked(llvm::Expected<Result> result) {
  if (!result)
    internal_error("the assembler's object can't be read: " + llvm::toString(result.takeError()));
  return std::move(*result);
}

class PieceCollector {
public:
  PieceCollector(const object::ELFObjectFileBase& file, llvm::ArrayRef<Statement> statements)
      : file_(file), statements_(statements), pieces_(statements.size()) {}

  std::vector<Piece> run() {
    for (object::ELFSectionRef section : file_.sections()) {
      if (section.getType() == llvm::ELF::SHT_RELA || section.getType() == llvm::ELF::SHT_REL)
        add_relocations(section);
      else if (std::optional<size_t> index = statement_of(section))
        add_bytes(section, pieces_[*index]);
      else if (section.getType() != llvm::ELF::SHT_SYMTAB && section.getType() != llvm::ELF::SHT_STRTAB &&
               section.getSize() != 0)
        refuse("assembly puts contents into the section " + checked(section.getName()) + ", which is not supported");
    }
    if (found_ < pieces_.size())
      refuse("in inline assembly: a statement ends the text, or leaves a condition or a macro open");
    for (object::ELFSymbolRef symbol : file_.symbols())
      if (symbol.getBinding() != llvm::ELF::STB_LOCAL && (checked(symbol.getFlags()) & symbol.SF_Undefined) == 0)
        refuse("assembly defines the global symbol '" + checked(symbol.getName()) + "', which is not supported");
    return std::move(pieces_);
  }

private:
  std::optional<size_t> statement_of(const object::SectionRef& section) const {
    llvm::StringRef name = checked(section.getName());
    size_t index = 0;
    if (!name.consume_front(section_prefix) || name.getAsInteger(10, index) || index >= pieces_.size())
      return std::nullopt;
    return index;
  }

  void add_bytes(const object::SectionRef& section, Piece& piece) {
    llvm::append_range(piece.bytes, checked(section.getContents()));
    ++found_;
  }

  void add_relocations(const object::SectionRef& table) {
    std::optional<size_t> index = statement_of(*checked(table.getRelocatedSection()));
    if (!index)
      return;
    for (object::ELFRelocationRef relocation : table.relocations()) {
      object::symbol_iterator symbol = relocation.getSymbol();
      if (symbol == file_.symbol_end() || checked(symbol->getSection()) != file_.section_end())
        refuse("inline assembly may use a label only as a distance inside the statement that defines it",
               statements_[*index].line);
      pieces_[*index].relocations.push_back(
          {static_cast<uint32_t>(relocation.getOffset()), static_cast<uint32_t>(relocation.getType()),
           checked(symbol->getName()).str(), llvm::expectedToOptional(relocation.getAddend()).value_or(0)});
    }
  }

  const object::ELFObjectFileBase& file_;
  llvm::ArrayRef<Statement> statements_;
  std::vector<Piece> pieces_;
  size_t found_ = 0;
};

} // namespace

std::vector<Piece> assemble_statements(const Machine& machine, llvm::StringRef prologue,
                                       llvm::ArrayRef<Statement> statements) {
  std::string text = prologue.str();
  llvm::raw_string_ostream out(text);
  std::vector<size_t> starts;
  for (auto [index, statement] : llvm::enumerate(statements)) {
    starts.push_back(text.size());
    out << "\n.section " << section_prefix << index << ",\"ax\"\n" << statement.text;
  }
  out << '\n';

  Object bytes;
  if (std::optional<Fault> fault = run(machine, text, bytes)) {
    size_t begun = fault->offset ? llvm::upper_bound(starts, *fault->offset) - starts.begin() : 0;
    refuse("in inline assembly: " + fault->message, begun == 0 ? 0 : statements[begun - 1].line);
  }
  auto file = checked(object::ObjectFile::createELFObjectFile({{bytes.data(), bytes.size()}, ""}));
  return PieceCollector(llvm::cast<object::ELFObjectFileBase>(*file), statements).run();
}

} // namespace lanec::assembler
