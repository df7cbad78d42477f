// All of Highwater's public API: see docs/library.md.
#pragma once

#include "cluster/simulation.hpp"
#include "report/json.hpp"
#include "report/text.hpp"
#include "scenario/read.hpp"
#include "scenario/validate.hpp"
#include "scenario/write.hpp"
