// A few rows that stand for many. They do not depend on the order of the rows.
#pragma once

#include "core/model/data.h"

namespace gpcv {

Rows spread_rows(const Data& data, int rows);  // evenly, over the responses

// Rows that are spread over the responses, each with its nearest other: a pair shows how rough the
// response is, which rows far apart cannot.
Data sample_of_pairs(const Data& data, int rows);

}  // namespace gpcv
