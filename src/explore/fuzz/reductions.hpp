// Ways to make a scenario smaller or plainer. Each offers candidates; none knows whether they help.
#pragma once

#include <functional>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::explore {

// Holds the best scenario so far. `attempt` edits a copy of it, and keeps the copy if it is another
// scenario, is valid, and still shows the symptom.
class Trial {
 public:
  using Edit = std::function<void(scenario::Scenario&)>;

  virtual ~Trial() = default;
  [[nodiscard]] virtual const scenario::Scenario& best() const = 0;
  virtual bool attempt(const Edit& edit) = 0;
};

void drop_steps(Trial& trial);
void simplify_steps(Trial& trial);
// Moves steps earlier, ends the run sooner, and rounds times.
void tidy_times(Trial& trial);

// Clients, topics, partitions, idle brokers and rates. A partition that stays keeps its replicas.
void reduce_cluster(Trial& trial);
// Puts back defaults, except for the settings that say how durable a write is.
void drop_settings(Trial& trial);

// Every list of nodes in the action.
[[nodiscard]] std::vector<scenario::Selectors*> selectors_in(scenario::Action& action);

// Tries the edit on each element of a list, last first, so that it may erase that element.
template <class List, class Change>
void for_each_element(Trial& trial, List list_in, Change change) {
  scenario::Scenario now = trial.best();
  for (auto index = std::ssize(list_in(now)) - 1; index >= 0; --index) {
    trial.attempt([&](scenario::Scenario& copy) {
      auto& list = list_in(copy);
      if (index < std::ssize(list)) change(list, list.begin() + index);
    });
  }
}

template <class List>
void drop_each_element(Trial& trial, List list_in) {
  for_each_element(trial, list_in, [](auto& list, auto element) { list.erase(element); });
}

}  // namespace highwater::explore
