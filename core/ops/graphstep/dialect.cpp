#include "core/ops/graphstep/dialect.h"

namespace gs::graphstep {
namespace {

class GraphstepDialect final : public Dialect {
public:
    std::string_view name() const override { return "Graphstep"; }
};

} // namespace

const Dialect& dialect() {
    static const GraphstepDialect instance;
    return instance;
}

} // namespace gs::graphstep
