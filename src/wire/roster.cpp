#include "wire/roster.hpp"
#include <fmt/format.h>
#include "base/text.hpp"
#include "scenario/limits.hpp"

namespace highwater::wire {
namespace {

void expect_text(const std::string& name) {
  if (!decode("UTF-8", name)) throw BadRequest{"a name is not UTF-8"};
}

void expect_within(const scenario::Limit& limit, std::int64_t amount) {
  if (amount > limit.most) throw BadRequest{"one more name " + limit.exceeded()};
}

scenario::RealClient role_of(scenario::RealClient client) {
  client.name.clear();
  client.client_id = client.rack = std::nullopt;
  return client;
}

// One that a timeline can use.
std::string name_for(const std::string& client_id) {
  constexpr std::size_t longest_stem = 200;
  std::string stem = client_id.empty() ? "anonymous" : client_id.substr(0, longest_stem);
  std::ranges::replace_if(
      stem,
      [](char letter) {
        return letter <= ' ' || letter > '~' || contains(std::string_view{"()*?,"}, letter);
      },
      '_');
  const std::optional<scenario::Selector> selector = scenario::parse_selector(stem).value;
  return selector && selector->kind == scenario::Selector::Kind::client ? stem : "client:" + stem;
}

}  // namespace

std::string Roster::machine_of(const std::string& name) const {
  const std::vector<scenario::RealClient>& clients = blueprint().scenario.real_clients;
  const auto account = std::ranges::find(clients, name, &scenario::RealClient::name);
  if (account == clients.end()) return name;
  return std::ranges::find(clients, account->id(), &scenario::RealClient::id)->name;
}

std::string Roster::free_name(const std::string& stem) const {
  std::string name = stem;
  for (int number = 2; cast().nodes.contains(name); ++number)
    name = fmt::format("{}~{}", stem, number);
  return name;
}

NodeId Roster::add_client(const std::string& client_id, const std::string& stem,
                          scenario::RealClient client) {
  std::vector<scenario::RealClient> clients = blueprint().scenario.real_clients;
  expect_text(client_id);
  expect_within(scenario::limits::clients, std::ssize(clients) + 1);
  client.name = free_name(stem);
  if (client.name != client_id) client.client_id = client_id;
  const NodeId node = node_at(clients.size());
  clients.push_back(std::move(client));
  run_->widen(std::move(clients), *blueprint().scenario.recording);
  return node;
}

NodeId Roster::machine(const std::string& client_id) {
  const std::vector<scenario::RealClient>& clients = blueprint().scenario.real_clients;
  const auto known = std::ranges::find(clients, client_id, &scenario::RealClient::id);
  return known != clients.end() ? node_at(static_cast<std::size_t>(known - clients.begin()))
                                : add_client(client_id, name_for(client_id), {});
}

NodeId Roster::account(NodeId machine, scenario::RealClient role) {
  const std::vector<scenario::RealClient>& known = blueprint().scenario.real_clients;
  const std::size_t own = raw(machine) - raw(cast().first_real);
  const std::string client_id = known[own].id();
  for (std::size_t index = own; index < known.size(); ++index) {
    if (known[index].id() == client_id && role_of(known[index]) == role) return node_at(index);
  }
  if (known[own].acks || known[own].consumes) {
    const std::string stem = known[own].name + (role.consumes ? ":consumer" : ":producer");
    return add_client(client_id, stem, std::move(role));
  }
  std::vector<scenario::RealClient> clients = known;
  std::tie(role.name, role.client_id, role.rack) =
      std::tie(known[own].name, known[own].client_id, known[own].rack);
  clients[own] = std::move(role);
  run_->widen(std::move(clients), *blueprint().scenario.recording);
  return machine;
}

void Roster::add_name(std::vector<std::string> scenario::Recording::* list,
                      const std::string& name) {
  scenario::Recording wider = *blueprint().scenario.recording;
  expect_text(name);
  if (std::ssize(wider.*list) >= scenario::limits::clients.most)
    throw BadRequest{"there are 10,000 groups or transactional ids already"};
  (wider.*list).push_back(name);
  run_->widen(blueprint().scenario.real_clients, std::move(wider));
}

GroupId Roster::group(const std::string& name) {
  if (!cast().groups.contains(name)) add_name(&scenario::Recording::groups, name);
  return cast().groups.at(name);
}

TransactionalId Roster::transactional_id(const std::string& name) {
  if (!cast().transactional_ids.contains(name))
    add_name(&scenario::Recording::transactional_ids, name);
  return cast().transactional_ids.at(name);
}

TopicId Roster::topic(const std::string& name, std::int32_t partitions) {
  const std::optional<TopicId> known = find({name});
  const std::int64_t more = partitions - (known ? std::ssize(names().of(*known).partitions) : 0);
  if (known && more <= 0) return *known;
  scenario::Recording wider = *blueprint().scenario.recording;
  wider.topics.push_back({name, std::max(partitions, 0)});
  expect_within(scenario::limits::partitions,
                std::max(std::ssize(names().places) + more, std::ssize(wider.topics)));
  run_->widen(blueprint().scenario.real_clients, std::move(wider));
  return cast().topics.at(name);
}

std::optional<TopicId> Roster::find(const TopicRef& topic) const {
  if (topic.id == Uuid{}) {
    const auto known = cast().topics.find(topic.name);
    return known == cast().topics.end() ? std::nullopt : std::optional{known->second};
  }
  const TopicId id{boost::endian::load_big_u32(&topic.id[8])};
  return raw(id) < names().topics.size() && id_of(id, uuid_in(topic)) == topic.id
             ? std::optional{id}
             : std::nullopt;
}

std::optional<PartitionId> Roster::find(const TopicRef& topic, std::int32_t index) const {
  const std::optional<TopicId> id = find(topic);
  if (!id || index < 0 || index >= std::ssize(names().of(*id).partitions)) return std::nullopt;
  return names().of(*id).partitions[static_cast<std::size_t>(index)];
}

Uuid Roster::id_of(TopicId topic, TopicUuid uuid) const {
  Uuid id{};
  boost::endian::store_big_u64(id.data(), salt_);
  boost::endian::store_big_u32(&id[8], raw(topic));
  boost::endian::store_big_u32(&id[12], raw(uuid));
  return id;
}

TopicUuid Roster::uuid_in(const TopicRef& topic) {
  return TopicUuid{boost::endian::load_big_u32(&topic.id[12])};
}

}  // namespace highwater::wire
