#pragma once

#include "explore/fuzz/dice.hpp"
#include "scenario/scenario.hpp"

namespace highwater::explore {

// Gives a drawn cluster transactional producers and processors, a compacted topic, or both.
void draw_transactions_and_compaction(Dice& dice, scenario::Scenario& scenario);

// Gives two drawn clusters transactional producers, mirrors in exactly-once mode, or both.
void draw_transactions_across(Dice& dice, scenario::Scenario& pair);

}  // namespace highwater::explore
