#pragma once

#include "views/document/document.h"

namespace gs::views {

/// The Trail remembers the operators, tensors and graphs that the user has looked at, as a browser remembers pages.
class Trail : public QObject {
    Q_OBJECT

public:
    enum class Way : std::int8_t { Back = -1, Forward = 1 };

    explicit Trail(Document& document);

    bool canGo(Way way) const { return findStop(way).has_value(); }
    void go(Way way);

Q_SIGNALS:
    void changed();

private:
    struct Stop {
        GraphId graph;
        NodeId node;
        ValueId tensor;

        bool operator==(const Stop&) const = default;
    };

    void note();
    /// This passes over the stops that the model at the cursor lacks.
    std::optional<std::size_t> findStop(Way way) const;

    Document& _document;
    std::vector<Stop> _stops;
    std::size_t _current = 0;
    bool _isGoing = false;
};

} // namespace gs::views
