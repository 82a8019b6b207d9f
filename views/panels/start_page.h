#pragma once

#include "views/panels/sample_card.h"

#include <QGridLayout>
#include <QScrollArea>

class QVBoxLayout;

namespace gs::views {

/// The StartPage is what the window shows before a model is open.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    explicit StartPage(Placer& placer);

    void addRecentFiles(const QStringList& paths);
    void addLearning(const QList<QAction*>& actions);

Q_SIGNALS:
    void openWanted();
    void sampleWanted(const gs::views::Sample& sample);
    void fileWanted(const QString& path);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrangeCards(qsizetype columns);

    QList<SampleCard*> _cards;
    QGridLayout* _cardGrid;
    QVBoxLayout* _recent;
    QVBoxLayout* _learning;
};

} // namespace gs::views
