highwater_program(highwater tools/cli highwater::report highwater::import CLI11::CLI11 fmt::fmt)
target_compile_definitions(highwater PRIVATE HIGHWATER_VERSION="${PROJECT_VERSION}")

highwater_program(highwater_bench tools/bench highwater::explore highwater::import fmt::fmt)

highwater_program(highwater_agreement tools/agreement
                  highwater::report CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
