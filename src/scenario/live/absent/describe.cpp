#include "scenario/live/live.hpp"

namespace highwater::live {

scenario::Source describe_cluster(const Connection& /*connection*/,
                                  importer::Remarks& /*remarks*/) {
  throw Failure{
      "this build has no librdkafka; give the output of kafka-topics.sh --describe instead"};
}

}  // namespace highwater::live
