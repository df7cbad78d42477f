// A list is its length and then its items, and what is absent is "-". Times are in microseconds.
// In a text, "%XX" stands for a byte, and the empty one is "%".
#include "scenario/visit.hpp"

#include <fmt/format.h>

#include <boost/mp11/algorithm.hpp>

#include "scenario/limits.hpp"
#include "scenario/visit_fields.hpp"

namespace highwater::scenario {
namespace {

using CoordinatorName = std::variant<GroupId, TransactionalId>;

template <class Id>
Cast::Index<Id> index_of(const auto& items, auto name) {
  Cast::Index<Id> index;
  for (std::size_t place = 0; place < items.size(); ++place)
    index.emplace(std::invoke(name, items[place]), static_cast<Id>(place));
  return index;
}

class VisitWriter {
 public:
  explicit VisitWriter(const Cast& cast) : cast_(&cast) {}

  void operator()(const auto&... values) { (put(values), ...); }
  std::string take() && {
    line_.pop_back();
    return std::move(line_);
  }

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      put(raw(value));
    } else if constexpr (std::is_integral_v<T>) {
      line_ += fmt::format_int{+value}.c_str();
      line_ += ' ';
    } else if constexpr (std::ranges::range<T>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      words_of(const_cast<T&>(value), *this);  // it only names the members
    }
  }
  template <class T>
  void put(const std::optional<T>& value) {
    if (value) {
      put(*value);
    } else {
      line_ += "- ";
    }
  }
  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }
  void put(const std::string& text) {
    for (const unsigned char letter : text) {
      const bool is_plain = letter > ' ' && letter <= '~' && letter != '%' && text != "-";
      line_ +=
          is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
    }
    line_ += text.empty() ? "% " : " ";
  }
  void put(Duration time) { put(time.count()); }
  void put(Offset offset) { put(offset.value); }
  void put(NodeId node) { put(cast_->node_names[raw(node)]); }
  void put(GroupId group) { put(cast_->names->of(group)); }
  void put(TransactionalId id) { put(cast_->names->of(id)); }
  void put(TopicId topic) { put(cast_->names->of(topic).name); }
  void put(PartitionId partition) { put(cast_->names->places[raw(partition)]); }
  void put(const CoordinatorName& name) {
    std::visit([&](auto id) { (*this)(name.index(), id); }, name);
  }

  const Cast* cast_;
  std::string line_;
};

class VisitReader {
 public:
  struct Unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  VisitReader(std::string_view line, const Cast& cast) : rest_(line), cast_(&cast) {}

  void operator()(auto&... values) { (get(values), ...); }
  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }
  std::string_view word() {
    if (rest_.empty()) throw Unreadable{"the line ends too soon"};
    const std::string_view first = rest_.substr(0, rest_.find(' '));
    rest_.remove_prefix(std::min(first.size() + 1, rest_.size()));
    return first;
  }
  void finish() const {
    if (!rest_.empty()) throw Unreadable{"unexpected " + in_quotes(rest_)};
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = T{next<std::underlying_type_t<T>>()};
    } else if constexpr (std::is_integral_v<T>) {
      const std::string_view digits = word();
      const std::optional<T> number = plain_number<T>(digits);
      if (!number) throw Unreadable{in_quotes(digits) + " is no number that fits there"};
      value = *number;
    } else if constexpr (std::ranges::range<T>) {
      for (auto left = next<std::uint32_t>(); left > 0; --left)
        value.insert(value.end(), next<typename T::value_type>());
    } else {
      words_of(value, *this);
    }
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (rest_ == "-" || rest_.starts_with("- ")) {
      word();
    } else {
      value = next<T>();
    }
  }
  template <class First, class Second>
  void get(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }
  void get(std::string& text) {
    std::string_view coded = word();
    if (coded == "%") return;
    while (!coded.empty()) {
      auto letter = static_cast<unsigned char>(coded.front());
      const std::string_view unit = coded.substr(0, letter == '%' ? 3 : 1);
      if (letter == '%' &&
          (unit.size() < 3 ||
           std::from_chars(&unit[1], std::to_address(unit.end()), letter, 16).ptr !=
               std::to_address(unit.end())))
        throw Unreadable{in_quotes(unit) + " stands for no byte"};
      text += static_cast<char>(letter);
      coded.remove_prefix(unit.size());
    }
  }
  void get(bool& truth) { truth = next<std::uint8_t>() != 0; }
  void get(Duration& time) {
    time = Duration{next<std::int64_t>()};
    if (time < Duration{} || time.count() > limits::microseconds.most)
      throw Unreadable{"a time is out of range"};
  }
  void get(Offset& offset) { get(offset.value); }
  void get(NodeId& node) { node = named("client", cast_->nodes); }
  void get(GroupId& group) { group = named("group", cast_->groups); }
  void get(TransactionalId& id) { id = named("transactional id", cast_->transactional_ids); }
  void get(TopicId& topic) { topic = named("topic", cast_->topics); }
  void get(PartitionId& partition) {
    const Names::Topic& topic = cast_->names->of(next<TopicId>());
    const auto index = next<std::uint32_t>();
    if (index >= topic.partitions.size())
      throw Unreadable{fmt::format("there is no partition {}-{}", topic.name, index)};
    partition = topic.partitions[index];
  }
  void get(CoordinatorName& name) {
    name = next<bool>() ? CoordinatorName{next<TransactionalId>()} : next<GroupId>();
  }
  template <class Id>
  Id named(std::string_view what, const Cast::Index<Id>& index) {
    const auto name = next<std::string>();
    const auto entry = index.find(name);
    if (entry == index.end())
      throw Unreadable{fmt::format("there is no {} {}", what, in_quotes(name))};
    return entry->second;
  }

  std::string_view rest_;
  const Cast* cast_;
};

void read_request(std::string_view api, VisitReader& reader, Visit& visit) {
  bool is_known = false;
  boost::mp11::mp_for_each<boost::mp11::mp_transform<std::type_identity, RecordedRequests>>(
      [&]<class Request>(std::type_identity<Request>) {
        static const std::string_view own = name_of(api_of(Request{}));
        if (api != own) return;
        is_known = true;
        reader(visit.account, visit.request.emplace<Request>());
      });
  if (!is_known) throw VisitReader::Unreadable{"unknown request " + in_quotes(api)};
  auto* produce = std::get_if<ProduceRequest>(&visit.request);
  if (produce == nullptr) return;
  for (auto& [partition, batch, topic] : produce->partitions) {
    batch.records.producer = visit.account;
    batch.timestamp = visit.at;
    if (produce->transactor) batch.kind = Batch::Kind::transactional;
    reader(visit.notes.emplace_back());
  }
}

}  // namespace

Cast::Cast(std::shared_ptr<const Names> all, std::vector<std::string> other_nodes,
           const std::vector<RealClient>& real_clients)
    : names(std::move(all)),
      first_real(static_cast<NodeId>(other_nodes.size())),
      node_names(std::move(other_nodes)),
      topics(index_of<TopicId>(names->topics, &Names::Topic::name)),
      groups(index_of<GroupId>(names->groups, std::identity{})),
      transactional_ids(index_of<TransactionalId>(names->transactional_ids, std::identity{})) {
  for (const RealClient& client : real_clients) node_names.push_back(client.name);
  nodes = index_of<NodeId>(node_names, std::identity{});
}

std::string write_visit(const Visit& visit, const Cast& cast) {
  VisitWriter writer{cast};
  writer(visit.at.time_since_epoch(), visit.client, visit.connection);
  if (visit.kind == Visit::Kind::connect) writer(std::string{"connect"}, visit.broker);
  if (visit.kind == Visit::Kind::close) writer(std::string{"close"});
  if (visit.kind != Visit::Kind::request) return std::move(writer).take();
  writer(std::string{name_of(api_of(visit.request))}, visit.account);
  std::visit(
      [&]<class Body>(const Body& body) {
        if constexpr (boost::mp11::mp_contains<RecordedRequests, Body>::value) {
          writer(body);
        } else {
          HW_UNREACHABLE();
        }
      },
      visit.request);
  for (const BatchNotes& notes : visit.notes) writer(notes);
  return std::move(writer).take();
}

Parsed<Visit> read_visit(std::string_view line, const Cast& cast) {
  try {
    VisitReader reader{line, cast};
    Visit visit{.at = time_zero + reader.next<Duration>()};
    reader(visit.client, visit.connection);
    visit.account = visit.client;
    if (const std::string_view verb = reader.word(); verb == "connect") {
      visit.kind = Visit::Kind::connect;
      reader(visit.broker);
    } else if (verb == "close") {
      visit.kind = Visit::Kind::close;
    } else {
      read_request(verb, reader, visit);
    }
    reader.finish();
    return {std::move(visit)};
  } catch (const VisitReader::Unreadable& problem) {
    return Parsed<Visit>::refused(problem.what());
  }
}

Instant time_of_visit(std::string_view line) {
  return time_zero + Duration{plain_number<std::int64_t>(line.substr(0, line.find(' '))).value()};
}

}  // namespace highwater::scenario
