#include "present/report/phrases.hpp"
#include "scenario/import/import.hpp"
#include "tools/cli/commands.hpp"

namespace highwater::cli {

Exit import_command(const ImportArguments& arguments) {
  std::vector<scenario::Source> sources;
  for (const std::string& path : arguments.files) {
    Parsed<scenario::Source> source = scenario::file_source(path);
    if (!source.value) throw UserError(path + ": " + source.problem);
    std::error_code ignored;
    if (arguments.out && std::filesystem::equivalent(*arguments.out, path, ignored))
      throw UserError("--out would replace " + path + ", which is being imported");
    sources.push_back(std::move(*source.value));
  }
  const importer::Imported imported = importer::import_cluster(sources, arguments.options);
  for (const importer::Remark& remark : imported.remarks) say(report::printable(to_text(remark)));
  if (!imported.scenario) return Exit::bad_input;

  if (arguments.out) {
    save(*arguments.out, *imported.scenario);
  } else {
    print(*imported.scenario);
  }
  return Exit::fine;
}

}  // namespace highwater::cli
