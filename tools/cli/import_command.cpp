#include "present/report/phrases.hpp"
#include "tools/cli/cluster_sources.hpp"

namespace highwater::cli {

Exit import_command(const ImportArguments& arguments) {
  ClusterSources sources = read_sources(arguments.files);
  for (const scenario::Source& source : sources.files) {
    std::error_code ignored;
    const bool is_earlier_output =
        sources.unchosen.contains(source.file) && importer::is_scenario(source);
    if (arguments.out && !is_earlier_output &&
        std::filesystem::equivalent(*arguments.out, source.file, ignored))
      throw UserError("--out would replace " + source.file + ", which is being imported");
  }
  if (arguments.command_config)
    check_distinct({*arguments.command_config}, {{"--out", &arguments.out}});
  const importer::Imported imported = import_from(std::move(sources), arguments);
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
