#include "meniscus/input/case_file.hpp"

#include <utility>

#include "input_files.hpp"
#include "sections.hpp"

namespace meniscus {

using namespace input;

CaseFile load_case(const std::filesystem::path& path, const Communicator& ranks,
                   const std::vector<std::string>& overrides, const std::filesystem::path& files) {
  return parse_case(read_input_file(path, max_case_file_bytes, ranks), path, ranks, overrides, files);
}

CaseFile parse_case(const std::string& text, const std::filesystem::path& path, const Communicator& ranks,
                    const std::vector<std::string>& overrides, const std::filesystem::path& files) {
  Node document = parse_document(text, path.string());
  if (document.kind != Node::Kind::map) {
    throw InputError(path.string() + ": holds no case; expected YAML with the keys domain, initial and time");
  }
  for (const std::string& assignment : overrides) override_value(document, assignment);
  const CaseFolder folder{files.empty() ? path.parent_path() : files, ranks};
  const Entry root(document, folder);
  Case setup = read_case(root);
  return {std::move(setup), ranks.broadcast(document_text(document)), root["domain"]["spacing"].location(),
          root["model"].location(), root["sph"]["device"].location()};
}

std::string model_name(ModelKind model) { return std::string(model_names.at(static_cast<std::size_t>(model))); }

}  // namespace meniscus
