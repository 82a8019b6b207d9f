#include "core/base/random.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/drawing/layout/layout.h"
#include "views/drawing/picture/close_up.h"

#include <fmt/ranges.h>

#include <csignal>

namespace gs::test {

using views::Box;
using views::Diagram;
using views::Mark;
using views::Placer;
using views::Sides;

/// This surface keeps where each text outside the cards is drawn.
struct TextPlaces : views::Surface {
    std::map<QString, QRectF> frames;

    void box(const QRectF& /*frame*/, qreal /*corner*/, const QColor& /*fill*/,
             const views::Stroke& /*outline*/) override {}
    void path(const QPainterPath& /*path*/, const QColor& /*fill*/, const views::Stroke& /*outline*/) override {}
    void text(const QRectF& frame, const QString& words, views::metrics::Type /*type*/, const QColor& /*colour*/,
              Qt::AlignmentFlag /*alignment*/) override {
        frames[words] = frame;
    }
    void stamp(const Stamp& /*stamp*/, const Drawing& /*draw*/) override {}
    void drawShifted(QPointF /*origin*/, const Drawing& /*draw*/) override {}
};

class LayoutTest : public QObject {
    Q_OBJECT

    Placer _placer{GRAPHSTEP_PROGRAM, std::chrono::minutes(1)};

    static Diagram laidOut(const views::Subject& subject, Placer& placer) {
        Diagram diagram = makeDiagram(subject);
        layOut(diagram, placer);
        return diagram;
    }

    static Diagram laidOut(const Model& model, Placer& placer) { return laidOut({model, GraphId(0), {}}, placer); }

    /// Chains, far-reaching edges, hubs, wide rows and loose pieces, in name scopes that interleave.
    static Model tangle(Random& random) {
        const std::size_t count = 5 + random.below(random.below(4) == 0 ? 400 : 60);
        const std::size_t reach = 1 + random.below(random.below(2) == 0 ? 4 : count);
        std::vector<std::string> names{"x", "y"};
        const auto earlier = [&] {
            const std::size_t back = random.below(12) == 0 ? names.size() : std::min(reach, names.size());
            return names[random.below(15) == 0 ? 0 : names.size() - 1 - random.below(back)];
        };
        std::string text;
        for (std::size_t index = 0; index < count; ++index) {
            std::vector<std::string> operands(random.below(25) == 0 ? 14 : 1 + random.below(2));
            std::ranges::generate(operands, earlier);
            const char* const op = operands.size() > 2 ? "ADD_N" : operands.size() == 2 ? "SQUARED_DIFFERENCE" : "TANH";
            names.push_back(fmt::format("s{}/t{}", (index + random.below(4)) / 8, index));
            text += random.below(8) == 0 ? fmt::format("{} = RESHAPE({}) new_shape=[1, 4]\n", names.back(), operands[0])
                                         : fmt::format("{} = {}({})\n", names.back(), op, fmt::join(operands, ", "));
        }
        return modelOf(fmt::format("graph main(x: f32[1,4], y: f32[1,4]) -> ({}) {{\n{}}}", names.back(), text));
    }

    static bool crosses(const QLineF& line, const QRectF& frame) {
        return frame.contains(line.p1()) || frame.contains(line.p2()) ||
               line.intersects({frame.topLeft(), frame.bottomRight()}) == QLineF::BoundedIntersection ||
               line.intersects({frame.topRight(), frame.bottomLeft()}) == QLineF::BoundedIntersection;
    }

    /// This follows the path as it is drawn.
    static QString flawInLink(const Diagram& diagram, const views::Link& link, std::optional<Side> side) {
        const views::Track& track = link.trackOn(side);
        const QPolygonF line = views::pathThrough(track.points).toSubpathPolygons().at(0);
        if (!diagram.boxes[link.from].frame.contains(line.front()) ||
            !diagram.boxes[link.to].frame.contains(line.back()))
            return "a link misses its box";
        for (const Box& box : diagram.boxes) {
            if (!box.cardOn(side) || !box.frame.intersects(link.bounds))
                continue;
            if (box.frame.intersects(track.labelFrame))
                return "a label lies on a box";
            for (qsizetype index = 1; index < line.size(); ++index)
                if (crosses({line[index - 1], line[index]}, box.frame.adjusted(0, 0.5, 0, -0.5)))
                    return "a link runs through a box";
        }
        return {};
    }

    static QString flawInScope(const Diagram& diagram, const views::ScopeBox& scope) {
        for (const views::BoxId id : diagram.boxes.ids()) {
            const QRectF& card = diagram.boxes[id].frame;
            if (scope.frame.intersects(card) &&
                !(scope.frame.contains(card) && diagram.outline.contains(scope.block, diagram.blockAround(id))))
                return "a scope box takes in a stranger";
        }
        for (const views::ScopeBox& other : diagram.scopes)
            if (scope.frame.intersects(other.frame) && !scope.frame.contains(other.frame) &&
                !other.frame.contains(scope.frame))
                return "two scope boxes cross";
        return {};
    }

    static QString flawIn(const Diagram& diagram) {
        for (const Box& box : diagram.boxes)
            for (const Box& other : diagram.boxes)
                if (&box < &other && box.frame.intersects(other.frame))
                    return "two boxes overlap";
        for (const views::ScopeBox& scope : diagram.scopes)
            if (QString flaw = flawInScope(diagram, scope); !flaw.isEmpty())
                return flaw;
        for (const std::optional<Side> side : {std::optional<Side>(), {Side::Before}, {Side::After}}) {
            for (const views::Link& link : diagram.links) {
                if (!link.isOn(side) || (side && !link.shortcut))
                    continue;
                if (QString flaw = flawInLink(diagram, link, side); !flaw.isEmpty())
                    return flaw;
            }
        }
        return {};
    }

    static Run unrolled(int timesteps) {
        const Model lstm = modelOf(fmt::format(
            "graph main(x: f32[1,{},4]) -> (y) {{ w = const f32[4,4] random(1)\nb = const f32[4] random(2)\n"
            "h = var f32[1,4]\nc = var f32[1,4]\n"
            "y = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w,w,w,w, w,w,w,w, _,_,_, b,b,b,b, _,_, h,c) "
            "fused_activation_function=TANH }}",
            timesteps));
        return runPasses(lstm, pipelineOf("unroll-lstm"), {.verifies = false});
    }

    static std::vector<QRectF> framesOf(const Diagram& diagram) {
        std::vector<QRectF> frames(diagram.boxes.size());
        std::ranges::transform(diagram.boxes, frames.begin(), &Box::frame);
        return frames;
    }

private Q_SLOTS:
    void randomGraphsHaveNoOverlapAndNoEdgeThroughABox() {
        const int seeds =
            qEnvironmentVariableIsSet("GRAPHSTEP_SEEDS") ? qEnvironmentVariableIntValue("GRAPHSTEP_SEEDS") : 40;
        for (int seed = 0; seed < seeds; ++seed) {
            Random random(seed);
            const Run run =
                runPasses(tangle(random), pipelineOf("remove-reshapes,merge-duplicates"), {.verifies = false});
            std::vector<const Patch*> patches;
            for (const Step& step : run.steps)
                patches.push_back(&step.patch);
            const Patch patch = composePatches(patches);
            for (const auto& [sides, others] : {std::pair(Sides::AfterOnly, Folding::Others::Open),
                                                {Sides::Both, Folding::Others::Open},
                                                {Sides::Both, Folding::Others::Closed}}) {
                const Diagram diagram = laidOut({run.model, GraphId(0), patch, sides, {}, {.others = others}}, _placer);
                QCOMPARE(diagram.trouble, "");
                QVERIFY2(flawIn(diagram).isEmpty(), qPrintable(flawIn(diagram) + QString(" with seed %1").arg(seed)));
            }
        }
    }

    void anUnrolledLayerIsStraightAndNeedsTwoLanes() {
        const Run run = unrolled(60);
        const Diagram diagram = laidOut(run.model, _placer);
        QCOMPARE(flawIn(diagram), "");
        QCOMPARE(diagram.lanes.size(), 2U);
        std::set<qreal> places;
        for (const Box& box : diagram.boxes)
            if (box.node && run.model[box.node].op == Op::Split)
                places.insert(box.frame.center().x());
        QCOMPARE(places.size(), 1U);
    }

    void theLinksOfAHubAreBundled() {
        const Diagram diagram = laidOut(unrolled(12).model, _placer);
        QCOMPARE(diagram.lanes.size(), 2U);
        QVERIFY(diagram.scopes.size() >= 12);
    }

    void aStepLaysOutOnlyWhatItTouches() {
        Placer placer(GRAPHSTEP_PROGRAM, std::chrono::minutes(1));
        Run run = unrolled(200);
        laidOut(run.model, placer);
        // 2,600 operators need over 32 bands.
        QVERIFY2(placer.questions() < 16, "timesteps that are alike share their bands");
        const std::size_t before = placer.questions();
        run.model.revert(run.steps.back().patch);
        laidOut(run.model, placer);
        QVERIFY(placer.questions() > before);
        QVERIFY(placer.questions() <= before + 3);
    }

    void theSameGraphGivesTheSamePicture() {
        Random random(7);
        const Model model = tangle(random);
        Placer fresh(GRAPHSTEP_PROGRAM, std::chrono::minutes(1));
        QVERIFY(framesOf(laidOut(model, fresh)) == framesOf(laidOut(model, _placer)));
    }

    void aProcessThatDiesIsStartedAgain() {
        Placer placer(GRAPHSTEP_PROGRAM, std::chrono::minutes(1));
        laidOut(modelAt("tests/data/examples/arithmetic.gsir"), placer);
        bool hasDied = false;
        connect(&placer, &Placer::processDied, this, [&] { hasDied = true; });
        QVERIFY(placer.processId() > 0);
        ::kill(static_cast<pid_t>(placer.processId()), SIGKILL);
        const Model model = unrolled(3).model;
        const Diagram diagram = laidOut(model, placer);
        QTRY_VERIFY(hasDied);
        QCOMPARE(diagram.trouble, "");
        QVERIFY(framesOf(diagram) == framesOf(laidOut(model, _placer)));
    }

    void withoutGraphvizNothingOverlapsEither() {
        Placer missing("/no/such/program");
        const Diagram diagram = laidOut(unrolled(3).model, missing);
        QCOMPARE(diagram.trouble, "the layout process cannot be started");
        QCOMPARE(flawIn(diagram), "");
    }

    void aTagThatWouldBeCutOffStandsAboveItsCard() {
        const Diagram diagram = laidOut(modelOf("graph main(x: f32[2]) -> (y) { y = RELU(x) }"), _placer);
        const views::BoxId id(0);
        const QRectF card = diagram.boxes[id].frame;
        const views::Emphasis emphasis{.tags = {{id, {.text = "left unused"}}}};
        const auto tagWith = [&](qreal roomAtLeft) {
            TextPlaces places;
            drawCloseUp(places, {diagram, views::theme(), emphasis, {}, card.adjusted(-roomAtLeft, -200, 200, 200)},
                        views::Detail::Everything);
            return places.frames.at("left unused");
        };
        QVERIFY(tagWith(200).right() < card.left() && tagWith(200).top() > card.top());
        QVERIFY(tagWith(40).bottom() < card.top());
    }

    void aStepMarksWhatItChanged() {
        Model model = modelAt("tests/data/examples/conv_batchnorm.gsir");
        const Patch patch = runPasses(model, pipelineOf("fold-batchnorm")).steps.at(0).patch;
        model.apply(patch);
        const Diagram diagram = views::makeDiagram({model, GraphId(0), patch, Sides::Both});
        std::map<QString, Mark> marks;
        for (const Box& box : diagram.boxes)
            marks[diagram.cards[box.before].title] = box.mark;
        QCOMPARE(marks["Conv2D"], Mark::Changed);
        QCOMPARE(marks["Mul"], Mark::Removed);
        QCOMPARE(marks["Add"], Mark::None);
    }
};
GS_SUITE(LayoutTest, "layout");

} // namespace gs::test

#include "layout_test.moc"
