// This program works a model through core/debugger alone. It shows that the debugger needs no Qt, and so it is the one
// test that cannot use Qt Test.
#include "core/debugger/debugger.h"
#include "core/debugger/replanning.h"
#include "core/debugger/request.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/edit/edits.h"
#include "core/formats/files.h"
#include "core/ops/schedule.h"
#include "passes/catalog.h"

#include <fmt/ranges.h>

#include <fstream>
#include <iostream>

namespace {

using namespace gs;

void expect(bool holds, std::string_view claim) {
    if (!holds)
        fail("it is not true that {}", claim);
}

void expectOperators(const Model& model, std::string_view expected) {
    std::vector<std::string> names;
    for (const NodeId id : schedule(model, model.mainGraph()))
        names.push_back(operatorNameOf(model[id]));
    const std::string actual = fmt::format("{}", fmt::join(names, " "));
    expect(actual == expected, fmt::format("the operators are {}; they are {}", expected, actual));
}

void openAndStep(Debugger& debugger) {
    const std::filesystem::path file = GRAPHSTEP_ROOT "/tests/data/examples/conv_batchnorm.gsir";
    debugger.load(orFail(openForRequest(file, {}, debugger.registry())));
    expectOperators(debugger.model(), "CONV_2D MUL ADD");
    debugger.advance(Goal::NextStep);
    expectOperators(debugger.model(), "CONV_2D ADD");
    expect(debugger.currentStep()->name() == "mul-into-conv", "the first step folds the Mul");
    expect(debugger.currentStep()->verdict.agrees(), "the first step agrees");
}

void editAndUndo(Debugger& debugger) {
    const BranchId before = debugger.place().branch;
    debugger.make(orFail(edit::insert(debugger.model(), Op::Tanh, debugger.model().findValue("y"))));
    expectOperators(debugger.model(), "CONV_2D ADD TANH");
    expect(debugger.place().branch != before, "an edit starts a branch");
    debugger.undo();
    expectOperators(debugger.model(), "CONV_2D ADD");
    expect(debugger.place().branch == before, "undo goes back to the old branch");
}

void branchAndReturn(Debugger& debugger) {
    const BranchId whole = debugger.place().branch;
    replan::toggleStep(debugger, StepNumber{2});
    debugger.advance(Goal::End);
    expectOperators(debugger.model(), "CONV_2D ADD");
    expect(debugger.step(StepNumber{2}).isSkipped, "the new branch skips its second step");
    debugger.switchTo(whole);
    debugger.advance(Goal::End);
    expectOperators(debugger.model(), "CONV_2D");
}

Bytes exportChecked(const Debugger& debugger) {
    const PreparedExport prepared = orFail(prepareExport(debugger.requestExport(Format::TFLite)));
    expect(prepared.verdict.agrees(), "the export agrees with the original");
    return joinPieces(prepared.saved.pieces);
}

void exportAndReopen(const Debugger& debugger) {
    const Bytes exported = exportChecked(debugger);
    expectOperators(orFail(readModel(exported, "exported.tflite")).model, "CONV_2D");
    Debugger reopened(debugger.registry());
    reopened.load(orFail(workspace::read(orFail(workspace::write(debugger.workspace())), debugger.registry())));
    expect(exportChecked(reopened) == exported, "a saved workspace exports the same bytes");
}

void expectNoQt() {
    std::ifstream maps("/proc/self/maps");
    const std::string libraries(std::istreambuf_iterator<char>(maps), {});
    expect(libraries.find("libc.so") != std::string::npos, "the loaded libraries can be listed");
    expect(libraries.find("libQt") == std::string::npos, "no library of Qt's is loaded");
}

} // namespace

int main() {
    const Result<void> passed = captureAnything([] {
        const std::unique_ptr<PassRegistry> registry = makeBuiltInRegistry();
        Debugger debugger(*registry);
        openAndStep(debugger);
        editAndUndo(debugger);
        branchAndReturn(debugger);
        exportAndReopen(debugger);
        expectNoQt();
    });
    if (!passed)
        std::cerr << passed.error().message << '\n';
    return passed ? 0 : 1;
}
