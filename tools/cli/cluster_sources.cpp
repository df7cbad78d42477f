#include "tools/cli/cluster_sources.hpp"

#include <algorithm>
#include <filesystem>

#include "present/report/phrases.hpp"
#include "scenario/live/live.hpp"
#include "tools/cli/flags.hpp"

namespace highwater::cli {
namespace {

constexpr std::size_t most_files_in_a_folder = 10'000;

// Programs, prose, keys and archives are not looked into.
bool may_describe_a_cluster(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  return name == ".env" ||
         (!name.starts_with('.') &&
          (!file.has_extension() ||
           contains(split(".properties .conf .config .cfg .txt .out .log .yaml .yml .json .tf "
                          ".tfvars .tfstate .sh .j2 .env .ini .toml",
                          " "),
                    lower_case(file.extension().string()))));
}

std::set<std::string> files_in_folder(const std::string& folder) try {
  std::set<std::string> files;
  for (std::filesystem::recursive_directory_iterator entry{folder}, end; entry != end; ++entry) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
    if (entry->is_regular_file() && may_describe_a_cluster(entry->path()))
      files.insert(entry->path().string());
    if (files.size() > most_files_in_a_folder)
      throw UserError(folder + ": holds more than 10,000 files; name those of one cluster");
  }
  if (files.empty())
    throw UserError(folder + ": is a directory with no file that could describe a cluster");
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  throw UserError(folder + ": cannot be read: " + error.code().message());
}

scenario::Source source_at(const std::string& path) {
  Parsed<scenario::Source> source = scenario::file_source(path);
  if (!source.value) throw UserError(path + ": " + source.problem);
  return std::move(*source.value);
}

scenario::Source describe_live_cluster(const ClusterArguments& arguments,
                                       importer::Remarks& remarks) {
  const Duration timeout{quantity_in("--timeout", Unit::time, arguments.timeout.value_or("10s"),
                                     Duration{1h}.count())};
  live::Connection connection{arguments.bootstrap_server.value(), std::nullopt,
                              std::chrono::ceil<std::chrono::milliseconds>(timeout)};
  if (arguments.command_config) connection.config = source_at(*arguments.command_config);
  try {
    return live::describe_cluster(connection, remarks);
  } catch (const live::Failure& failure) {
    for (const importer::Remark& remark : remarks.take()) say(report::printable(to_text(remark)));
    throw UserError(connection.bootstrap_servers + ": " + failure.what());
  }
}

}  // namespace

std::vector<std::string> ClusterSources::paths() const {
  std::vector<std::string> all(files.size());
  std::ranges::transform(files, all.begin(), &scenario::Source::file);
  return all;
}

ClusterSources read_sources(const std::vector<std::string>& paths) {
  ClusterSources sources;
  for (const std::string& path : paths) {
    if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
      sources.files.push_back(source_at(path));
      continue;
    }
    for (const std::string& file : files_in_folder(path)) {
      sources.files.push_back(source_at(file));
      sources.unchosen.insert(file);
    }
  }
  return sources;
}

importer::Imported import_from(ClusterSources sources, const ClusterArguments& arguments) {
  if (sources.files.empty() && !arguments.bootstrap_server)
    throw UserError("give some files, a folder or --bootstrap-server");
  importer::Remarks remarks;
  if (arguments.bootstrap_server)
    sources.files.push_back(describe_live_cluster(arguments, remarks));
  importer::Options options = arguments.options;
  options.unchosen = std::move(sources.unchosen);
  importer::Imported imported = importer::import_cluster(sources.files, options);
  std::ranges::move(remarks.take(), std::back_inserter(imported.remarks));
  std::ranges::stable_sort(imported.remarks, {}, &importer::Remark::kind);
  return imported;
}

}  // namespace highwater::cli
