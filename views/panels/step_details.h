#pragma once

#include "views/document/analyses.h"
#include "views/document/problems.h"

#include <QTabWidget>

class QTableView;
class QToolButton;

namespace gs::views {

class DifferenceTable;

/// StepDetails holds the tabs below the graph. It folds down to its tab bar, and opens by itself for news.
class StepDetails : public QTabWidget {
    Q_OBJECT

public:
    StepDetails(Analyses& analyses, Problems& problems, QWidget* summary, QWidget* rulePage);

    bool isFolded() const { return _isFolded; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    // In the order of the tabs.
    enum class Tab : std::uint8_t { Summary, TextDiff, Rule, Results, Noise, Memory, Problems };

    void addFolding();
    void setFolded(bool isFolded);
    void followResult();
    void followDifference(QTableView& table, DifferenceTable& results);
    void followProblems(const Problems& problems);
    /// The tab comes to the front, until `withdraw` goes back to what the user had chosen.
    void present(Tab tab);
    void withdraw(Tab tab);

    Document& _document;
    QToolButton* _foldButton;
    bool _isFolded = false;
    /// These two are what the user chose.
    std::optional<bool> _wantsFolded;
    Tab _chosen = Tab::TextDiff;
    std::optional<Tab> _presented;
    bool _showedResult = false;
};

} // namespace gs::views
