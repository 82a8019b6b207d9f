#include "core/edit/edits.h"
#include "core/edit/problems.h"
#include "core/verify/edit_check.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

class EditsTest : public QObject {
    Q_OBJECT

    Model _original;
    Model _model;

    ValueId tensor(const char* name) const { return _model.findValue(name); }
    NodeId node(const char* name) const { return _model.producer(tensor(name)); }
    std::string typeOf(const char* name) const { return toString(_model[tensor(name)].type); }
    GraphId graph() const { return _model.mainGraph(); }

    Verdict make(const Result<Edit>& edit) {
        const Model before = _model;
        _model.apply(orFail(edit).patch);
        return checkEdit(before, _model, {}, {});
    }
    static std::string refusal(const Result<Edit>& edit) { return edit ? "it was made" : edit.error().message; }

private Q_SLOTS:
    void init() {
        _model = _original = modelOf("graph main(x: f32[1,2,3]) -> (y) {\n"
                                     "  shape = const i32[2] [1, 6]\n"
                                     "  w = const f32[4,6] random(1)\n"
                                     "  flat = RESHAPE(x, shape)\n"
                                     "  logits = FULLY_CONNECTED(flat, w)\n"
                                     "  y = SOFTMAX(logits) beta=1\n"
                                     "}\n"
                                     "signature serve @main(image = x) -> (scores = y)");
    }

    void deletingLeavesLooseEndsAsPorts() {
        make(edit::erase(_model, {node("logits")}));
        GS_CONTAINS(textOf(_model), "graph main(x: f32[1,2,3], logits: f32[1,4]) -> (y, flat)");
        GS_CONTAINS(textOf(_model), "(image = x, logits = logits) -> (scores = y, flat = flat)");
        QVERIFY(!tensor("w"));
    }

    void bypassingTheLastOperatorKeepsTheOutputsName() {
        const Verdict verdict = make(edit::bypass(_model, {node("y")}));
        GS_CONTAINS(textOf(_model), "y: f32[1,4] = FULLY_CONNECTED(flat, w)");
        QVERIFY(verdict.isDifferent() && !verdict.fails());
    }

    void whatWouldBreakTheStructureIsRefused() {
        GS_CONTAINS(refusal(edit::rewire(_model, {node("flat"), 0}, tensor("y"))), "cycle");
        GS_CONTAINS(refusal(edit::disconnect(_model, {node("logits"), 1})), "needs its weights");
        GS_CONTAINS(refusal(edit::removePort(_model, edit::PortKind::Output, tensor("y"))), "no output left");
        GS_CONTAINS(refusal(edit::removePort(_model, edit::PortKind::Input, tensor("x"))), "still read");
        GS_CONTAINS(refusal(edit::rename(_model, tensor("x"), "y")), "\"y\"");
        GS_CONTAINS(refusal(edit::setAttribute(_model, node("y"), "betta", 2.0F)), "Did you mean beta?");
    }

    void typesAreInferredDownstream() {
        make(edit::setValues(_model, tensor("w"), {ElementType::Float32, Shape{2, 6}}, Bytes::from(Floats(12))));
        QCOMPARE(typeOf("y"), "f32[1,2]");
    }

    void aConflictIsAProblemUntilItIsMended() {
        make(edit::setType(_model, tensor("x"), {ElementType::Float32, Shape{1, 2, 4}}));
        QCOMPARE(edit::problemsIn(_model, _original).at(0).node, node("logits"));
        make(edit::setType(_model, tensor("x"), {ElementType::Float32, Shape{1, 3, 2}}));
        QVERIFY(edit::problemsIn(_model, _original).empty());
    }

    void theBatchSizeReachesFixedReshapes() {
        make(edit::setBatchSize(_model, graph(), 5));
        QCOMPARE(typeOf("y"), "f32[5,4]");
        QVERIFY(edit::problemsIn(_model, _original).empty());
    }

    void insertedOperatorsStartOutDoingNothing() {
        for (const Op op : {Op::Mul, Op::Add, Op::Reshape, Op::Transpose})
            QCOMPARE(toString(make(edit::insert(_model, op, tensor("x")))), "agrees exactly");
        QCOMPARE(operatorsOf(_model), "TRANSPOSE RESHAPE ADD MUL RESHAPE FULLY_CONNECTED SOFTMAX");
    }

    void everyOperatorOfThePaletteCanBeInserted() {
        const std::vector<Op> palette = edit::insertableOperators(_original, _original.mainGraph());
        QVERIFY(palette.size() > 100);
        for (const Op op : palette) {
            _model = _original;
            make(edit::insert(_model, op, tensor("x")));
            QCOMPARE(modelOf(textOf(_model)).nodeCount(), 4U);
        }
    }

    void anExtractTakesItsShareOfTheSignature() {
        const std::string text = textOf(orFail(edit::extract(_model, {node("logits"), node("y")})));
        GS_CONTAINS(text, "graph main(flat: f32[1,6]) -> (y)");
        GS_CONTAINS(text, "(flat = flat) -> (scores = y)");
    }
};
GS_SUITE(EditsTest, "edits");

} // namespace gs::test

#include "edits_test.moc"
