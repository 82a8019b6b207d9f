#pragma once

#include "core/interpreter/program.h"
#include "core/ops/op.h"

namespace gs {

/// Null for an operator that Graphstep cannot run.
Kernel kernelFor(Op op);

namespace kernels {

struct Row {
    Op op;
    Kernel kernel;
};

// Each file ends with its own rows.
std::vector<Row> elementwise();
std::vector<Row> conversions();
std::vector<Row> reductions();
std::vector<Row> layers();
std::vector<Row> contractions();
std::vector<Row> movement();
std::vector<Row> indexing();
std::vector<Row> recurrent();
std::vector<Row> control();
std::vector<Row> normalization();

} // namespace kernels
} // namespace gs
