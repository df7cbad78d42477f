// All of Highwater's public API: see docs/library.md.
#pragma once

#include "present/report/json.hpp"
#include "present/report/text.hpp"
#include "run/simulation.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/read.hpp"
#include "scenario/validate/validate.hpp"
