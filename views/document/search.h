#pragma once

#include "views/document/document.h"

namespace gs::views {

/// A Search holds what the user looks for, and where the model at the cursor has it.
class Search : public QObject {
    Q_OBJECT

public:
    enum class Way : std::int8_t { Previous = -1, Next = 1 };

    explicit Search(Document& document);

    const QString& query() const { return _query; }
    void setQuery(const QString& query);
    bool isSearching() const { return _isSearching; }
    const std::vector<Selection>& matches() const { return _matches; }
    /// This is the index of the selected match.
    std::optional<std::size_t> current() const;
    /// This reveals a match, once the matches are known. It wraps around at the ends.
    void go(Way way);

Q_SIGNALS:
    void changed();

private:
    void start();
    void giveUp(const Error& cause);

    Document& _document;
    QString _query;
    std::vector<Selection> _matches;
    std::optional<std::size_t> _visited;
    std::optional<Way> _wanted;
    bool _isSearching = false;
    Job _job{[this](const Error& cause) { giveUp(cause); }};
};

} // namespace gs::views
