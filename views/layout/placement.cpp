#include "views/layout/placement.h"

#include "views/layout/worker.h"

#include <QDeadlineTimer>
#include <QProcess>

#include <algorithm>
#include <numeric>

namespace gs::views {
namespace {

constexpr qreal vertexGap = 24;
constexpr qreal pointsPerInch = 72;

/// Vertices go by their numbers, so no name from a model gets to Graphviz.
QByteArray dotSource(const Layering& layering) {
    std::string source =
        fmt::format("digraph {{ splines=none nodesep={:.3f} node [shape=box fixedsize=true label=\"\"]\n",
                    vertexGap / pointsPerInch);
    std::vector<std::size_t> pieces(layering.vertices.size());
    std::iota(pieces.begin(), pieces.end(), 0);
    const auto pieceOf = [&](std::size_t vertex) {
        while (pieces[vertex] != vertex)
            vertex = pieces[vertex] = pieces[pieces[vertex]];
        return vertex;
    };
    for (std::size_t vertex = 0; vertex < layering.vertices.size(); ++vertex)
        source += fmt::format("{} [width={:.3f}]\n", vertex, layering.vertices[vertex].width / pointsPerInch);
    for (const Layering::Edge& edge : layering.edges) {
        source += fmt::format("{} -> {} [weight={}]\n", edge.from, edge.to, edge.weight);
        const auto [upper, lower] =
            std::minmax({pieceOf(edge.from), pieceOf(edge.to)}, [&](std::size_t a, std::size_t b) {
                return layering.vertices[a].row < layering.vertices[b].row;
            });
        pieces[lower] = upper;
    }
    // A piece that only lanes connect to the rest would lose its rows, so each hangs from a hidden root.
    for (std::size_t vertex = 0; vertex < pieces.size(); ++vertex)
        if (pieces[vertex] == vertex)
            source += fmt::format("root -> {} [minlen={}]\n", vertex, layering.vertices[vertex].row + 1);
    return QByteArray::fromStdString(source + "}\n");
}

/// Whatever Graphviz says, no two vertices of a row overlap afterwards.
void spreadOut(const Layering& layering, Placement& centres, std::vector<std::size_t>& row) {
    std::ranges::stable_sort(row, {}, [&](std::size_t vertex) { return centres[vertex]; });
    for (std::size_t index = 1; index < row.size(); ++index) {
        const qreal room =
            (layering.vertices[row[index - 1]].width + layering.vertices[row[index]].width) / 2 + vertexGap - 2;
        centres[row[index]] = std::max(centres[row[index]], centres[row[index - 1]] + room);
    }
}

std::vector<std::vector<std::size_t>> rowsOf(const Layering& layering) {
    std::vector<std::vector<std::size_t>> rows(layering.rowCount);
    for (std::size_t vertex = 0; vertex < layering.vertices.size(); ++vertex)
        rows[layering.vertices[vertex].row].push_back(vertex);
    return rows;
}

} // namespace

Result<Placement> Placer::place(const Layering& layering, const std::stop_token& stop) {
    // Past this, Graphviz is sure to run out of time.
    constexpr std::size_t mostVertices = 12'000;
    if (layering.vertices.size() > mostVertices)
        return error("the graph is too large for Graphviz");
    const QByteArray question = dotSource(layering);
    if (const std::scoped_lock lock(_mutex); const auto* known = _answers.object(question))
        return *known;
    Result<Placement> answer = ask(question, layering.vertices.size(), stop);
    for (auto& row : answer ? rowsOf(layering) : std::vector<std::vector<std::size_t>>())
        spreadOut(layering, *answer, row);
    if (const std::scoped_lock lock(_mutex); !stop.stop_requested())
        _answers.insert(question, new Result<Placement>(answer), question.size());
    return answer;
}

Result<Placement> Placer::ask(const QByteArray& question, std::size_t count, const std::stop_token& stop) const {
    constexpr int pollMilliseconds = 10;
    if (stop.stop_requested())
        return error("it was cancelled");
    QProcess worker;
    worker.setStandardErrorFile(QProcess::nullDevice());
    worker.start(_program, {layoutWorkerOption});
    worker.write(question);
    worker.closeWriteChannel();
    const QDeadlineTimer deadline(_patience);
    while (worker.state() != QProcess::NotRunning && !worker.waitForFinished(pollMilliseconds)) {
        if (stop.stop_requested() || deadline.hasExpired()) {
            worker.kill();
            worker.waitForFinished();
            return error("Graphviz took too long");
        }
    }
    const QByteArray reply = worker.readAllStandardOutput();
    if (std::cmp_not_equal(reply.size(), count * sizeof(qreal)))
        return error("Graphviz failed");
    return Bytes::from(reply.toStdString()).elements<qreal>(count);
}

Placement plainRows(const Layering& layering) {
    std::vector<std::vector<std::size_t>> sources(layering.vertices.size());
    for (const Layering::Edge& edge : layering.edges)
        sources[edge.to].push_back(edge.from);
    Placement centres(layering.vertices.size());
    for (std::vector<std::size_t>& row : rowsOf(layering)) {
        if (row.empty())
            continue;
        for (const std::size_t vertex : row)
            for (const std::size_t source : sources[vertex])
                centres[vertex] += centres[source] / static_cast<qreal>(sources[vertex].size());
        std::ranges::stable_sort(row, {}, [&](std::size_t vertex) { return centres[vertex]; });
        qreal right = 0;
        for (const std::size_t vertex : row) {
            centres[vertex] = right + layering.vertices[vertex].width / 2;
            right += layering.vertices[vertex].width + vertexGap;
        }
        for (const std::size_t vertex : row)
            centres[vertex] -= (right - vertexGap) / 2;
    }
    return centres;
}

} // namespace gs::views
