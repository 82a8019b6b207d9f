#pragma once

#include "core/base/words.h"
#include "core/debugger/options.h"
#include "core/debugger/workspace/field_kinds.h"
#include "core/debugger/workspace/migration.h"
#include "core/target/target_file.h"

// These functions say what a workspace file has of each struct, and under which key. Writing and reading share them, so
// they cannot part. Keys, and the orders of enums and variants, are the format: docs/workspaces.md says how it may
// change.

namespace gs::workspace {

/// Things that are shared are stored once, in the pool of this name.
template <class T>
constexpr const char* poolOf = nullptr;
template <>
inline constexpr const char* poolOf<Node> = "nodes";
template <>
inline constexpr const char* poolOf<Value> = "tensors";
template <>
inline constexpr const char* poolOf<Graph> = "graphs";
template <>
inline constexpr const char* poolOf<Manifest> = "manifests";
template <>
inline constexpr const char* poolOf<Edit> = "edits";
template <>
inline constexpr const char* poolOf<Difference> = "differences";
template <>
inline constexpr const char* poolOf<OldComparison> = "comparisons";

template <>
inline constexpr const char* poolOf<Comparison> = "other_models";

template <>
inline constexpr const char* poolOf<Measurements> = "measurements";
template <>
inline constexpr const char* poolOf<Calibration> = "calibrations";

/// This is the greatest stored value of an enum. One without an entry may have any.
template <class Enum>
constexpr std::optional<Enum> lastOf;
template <>
inline constexpr std::optional<Format> lastOf<Format> = Format::Onnx;
template <>
inline constexpr std::optional<ElementType> lastOf<ElementType> = ElementType::Unknown;
template <>
inline constexpr std::optional<EditKind> lastOf<EditKind> = EditKind::Pin;
template <>
inline constexpr std::optional<State> lastOf<State> = State::Io;
template <>
inline constexpr std::optional<Ending> lastOf<Ending> = Ending::Refused;
template <>
inline constexpr std::optional<Verdict::Kind> lastOf<Verdict::Kind> = Verdict::Kind::NotChecked;
template <>
inline constexpr std::optional<diff::Distinction::Kind> lastOf<diff::Distinction::Kind> = diff::Distinction::Kind::Note;
template <>
inline constexpr std::optional<ViewMode> lastOf<ViewMode> = ViewMode::Graph;
template <>
inline constexpr std::optional<Colouring> lastOf<Colouring> = colourings.back().id;
template <>
inline constexpr std::optional<Remedy> lastOf<Remedy> = Remedy::RetypePorts;
template <>
inline constexpr std::optional<LossPlace> lastOf<LossPlace> = LossPlace::Earlier;
template <>
inline constexpr std::optional<Folding::Others> lastOf<Folding::Others> = Folding::Others::Closed;

void fields(auto& field, Symbol& self) {
    field("name", Printable{self.name});
}

void fields(auto& field, TensorType& self) {
    field("element", self.element);
    field("shape", self.shape);
}

void fields(auto& field, Quantization& self) {
    field("scale", self.scale);
    field("zero_point", self.zeroPoint);
    field("axis", self.axis);
    field("more", self.more);
}

void fields(auto& field, Value& self) {
    field("graph", self.graph);
    field("name", self.name);
    field("type", self.type);
    field("quantization", self.quantization);
    field("data", self.data);
    field("is_variable", self.isVariable);
    field("order", self.order);
    field("details", self.details);
}

void fields(auto& field, Node& self) {
    field("graph", self.graph);
    field("op", self.op);
    field("custom_code", self.customCode);
    field("operands", self.operands);
    field("results", self.results);
    field("intermediates", self.intermediates);
    field("attributes", self.attributes);
    field("version", self.version);
    field("order", self.order);
    field("origins", self.origins);
    field("details", self.details);
}

void fields(auto& field, Graph& self) {
    field("name", self.name);
    field("inputs", self.inputs);
    field("outputs", self.outputs);
    field("details", self.details);
}

void fields(auto& field, Signature::Port& self) {
    field("name", self.name);
    field("value", self.value);
}

void fields(auto& field, Signature& self) {
    field("key", self.key);
    field("graph", self.graph);
    field("inputs", self.inputs);
    field("outputs", self.outputs);
    field("details", self.details);
}

void fields(auto& field, Metadata& self) {
    field("name", self.name);
    field("data", self.data);
    field("structure", self.structure);
}

void fields(auto& field, Trailer& self) {
    field("offset", self.offset);
    field("data", self.data);
}

void fields(auto& field, Manifest& self) {
    field("description", self.description);
    field("signatures", self.signatures);
    field("metadata", self.metadata);
    field("trailer", self.trailer);
    field("stores_data_outside", self.storesDataOutside);
    field("unreadable", self.unreadable);
    field("details", self.details);
}

template <class T>
void fields(auto& field, Change<T>& self) {
    field("id", self.id);
    field("before", self.before);
    field("after", self.after);
}

void fields(auto& field, Patch& self) {
    field("nodes", self.nodes);
    field("values", self.values);
    field("graphs", self.graphs);
    field("manifest", self.manifest);
}

void fields(auto& field, Tensor& self) {
    field("type", self.type);
    field("data", self.data);
}

void fields(auto& field, Difference& self) {
    field("name", self.name);
    field("before", self.before);
    field("after", self.after);
    field("index", self.index);
    field("inputs", self.inputs);
}

void fields(auto& field, TensorLoss& self) {
    field("name", self.name);
    field("operator", Printable{self.operatorName});
    field("node", self.node);
    field("snr", self.snr);
    field("given", self.given);
    field("drop", self.drop);
    field("alone", self.alone);
    field("cause", Printable{self.cause});
    field("place", self.place);
}

void fields(auto& field, TopOne& self) {
    field("rows", self.rows);
    field("same", self.same);
    field("has_labels", self.hasLabels);
    field("right_before", self.rightBefore);
    field("right_after", self.rightAfter);
}

void fields(auto& field, Measurements& self) {
    field("files", self.files);
    field("labels", self.labels);
    field("samples", self.samples);
    field("top_one", self.topOne);
    field("tensors", self.tensors);
}

void fields(auto& field, Interval& self) {
    field("least", self.least);
    field("most", self.most);
}

void fields(auto& field, Observation& self) {
    field("least", self.least);
    field("most", self.most);
    field("means", self.means);
    field("is_finite", self.isFinite);
}

void fields(auto& field, Allotment& self) {
    field("in_bytes", self.inBytes);
    field("in_shorts", self.inShorts);
    field("is_in_cell", self.isInCell);
    field("is_clipped", self.isClipped);
    field("meets_arithmetic", self.meetsArithmetic);
}

void fields(auto& field, Calibration& self) {
    field("observed", self.observed);
    field("allotted", self.allotted);
    field("warnings", self.warnings);
    if constexpr (isReading<decltype(field)>)
        std::ranges::transform(self.warnings, self.warnings.begin(), printable);
}

void fields(auto& field, DataFiles& self) {
    field("inputs", self.inputs);
    field("labels", self.labels);
}

void fields(auto& field, Verdict& self) {
    using enum Verdict::Kind;
    // The file has three kinds, and a flag for each of the finer ones.
    Verdict::Kind kind = NotChecked;
    if (self.isChecked())
        kind = self.holds() ? Agrees : Differs;
    bool isSame = self.kind == Same;
    bool approximates = self.approximates();
    bool isIntended = self.kind == DiffersAsEdited;
    bool isPending = self.isPending();
    field("kind", kind);
    field("error", self.error);
    field("reason", Printable{self.reason});
    field("difference", self.difference);
    field("is_intended", isIntended);
    field("is_pending", isPending);
    field("is_same", isSame);
    field("approximates", approximates);
    field("snr", self.snr);
    field("measurements", self.measurements);
    if constexpr (isReading<decltype(field)>) {
        self.kind = kind == Differs && isIntended ? DiffersAsEdited : kind;
        if (kind == Agrees && isSame)
            self.kind = Same;
        if (kind == Differs && approximates)
            self.kind = Approximates;
        if (isPending)
            self.kind = Pending;
    }
}

void fields(auto& field, Footprint& self) {
    field("graph", self.graph);
    field("relied", self.relied);
    field("bystanders", self.bystanders);
    field("forgets_state", self.forgetsState);
}

void fields(auto& field, Step& self) {
    const Pass* pass = self.pass();
    RuleOrEdit author{self.rule()};
    if (self.isEdit())
        author.edit = std::get<EditKind>(self.author);
    field("number", self.number);
    field("pass", pass);
    field("rule", author);
    field("graph", self.graph);
    field("root", self.root);
    field("subject", self.subject);
    field("cause", self.cause);
    field("patch", self.patch);
    field("footprint", self.footprint);
    field("roles", self.roles);
    field("is_skipped", self.isSkipped);
    field("is_by_hand", self.isByHand);
    field("state", self.state);
    field("calibration", self.calibration);
    field("verdict", self.verdict);
    if constexpr (isReading<decltype(field)>) {
        self.author = RuleInPass{pass, author.rule};
        if (author.edit)
            self.author = *author.edit;
        for (auto& [node, role] : self.roles)
            role = printable(role);
    }
}

void fields(auto& field, Timeline::Entry& self) {
    field("parent", self.parent);
    field("step", self.step);
}

void fields(auto& field, Edit& self) {
    RuleOrEdit author{.edit = self.kind};
    field("rule", author);
    if constexpr (isReading<decltype(field)>) {
        if (!author.edit)
            fail("an edit is malformed");
        self.kind = *author.edit;
    }
    field("graph", self.graph);
    field("subject", self.subject);
    field("patch", self.patch);
}

void fields(auto& field, PipelineEntry& self) {
    const Pass* pass = self.pass();
    Edits edits = self.edits() ? *self.edits() : Edits();
    field("pass", pass);
    field("most_steps", self.mostSteps);
    field("is_enabled", self.isEnabled);
    field("edits", edits);
    if constexpr (isReading<decltype(field)>) {
        self.work = pass;
        if (!pass)
            self.work = std::move(edits);
    }
}

void fields(auto& field, HandStep& self) {
    field("rule", self.rule);
    field("node", self.node);
}

/// A built-in target is stored by its name alone, and a user's with the texts of its files.
void fields(auto& field, ChosenTarget& self) {
    std::string origin = self ? self->origin : "";
    std::map<std::string, std::string> texts = self ? self->texts : std::map<std::string, std::string>();
    field("origin", origin);
    field("texts", texts);
    if constexpr (isReading<decltype(field)>)
        if (!origin.empty())
            self = orFail(restoreTarget(origin, texts));
}

void fields(auto& field, Plan& self) {
    field("pipeline", self.pipeline);
    for (const RunOption& option : runOptionTable())
        std::visit([&](auto member) { field(option.workspaceKey, self.options.*member); }, option.member);
}

void fields(auto& field, Costs& self) {
    field("operators", self.operators);
    field("multiply_adds", self.multiplyAdds);
    field("weight_bytes", self.weightBytes);
    field("peak_activation_bytes", self.peakActivationBytes);
    field("is_lower_bound", self.isLowerBound);
    field("is_planned", self.isPlanned);
}

void fields(auto& field, Missed& self) {
    field("pass", self.pass);
    field("rule", self.rule);
    field("root", self.root);
    field("culprit", self.culprit);
    field("node", self.node);
    field("culprit_name", self.culpritName);
    field("culprit_title", Printable{self.culpritTitle});
    field("reason", Printable{self.reason});
    field("remedy", self.remedy);
    field("blocks_export", self.blocksExport);
}

void fields(auto& field, PassResult& self) {
    field("pass", self.pass);
    field("steps", self.steps);
    field("ending", self.ending);
    field("misses", self.misses);
    field("refusal", Printable{self.refusal});
    field("before", self.before);
    field("after", self.after);
    field("bugs", self.bugs);
    field("warnings", self.warnings);
    field("remedy", self.remedy);
    if constexpr (isReading<decltype(field)>)
        for (std::vector<std::string>* sentences : {&self.bugs, &self.warnings})
            std::ranges::transform(*sentences, sentences->begin(), printable);
}

void fields(auto& field, diff::Distinction& self) {
    field("kind", self.kind);
    field("subject", Printable{self.subject});
    field("detail", Printable{self.detail});
    field("first", self.first);
    field("second", self.second);
}

void fields(auto& field, OldComparison& self) {
    field("step", self.step);
    field("distinctions", self.distinctions);
}

void fields(auto& field, OldBranch& self) {
    field("comparison", self.comparison);
}

void fields(auto& field, OldFields& self) {
    field("futures", self.branches);
}

void fields(auto& field, Comparison& self) {
    field("other_name", self.otherName);
    field("patch", self.patch);
    field("distinctions", self.distinctions);
    field("verdict", self.verdict);
}

void fields(auto& field, Branch& self) {
    field("label", Label{self.label});
    field("plan", self.plan);
    field("line", self.line);
    field("results", self.results);
    field("verdict", self.verdict);

    field("is_superseded", self.isSuperseded);
}

void fields(auto& /*field*/, FailedCheck& /*self*/) {}

void fields(auto& field, Breakpoint& self) {
    field("target", self.target);
    field("node_label", Label{self.nodeLabel});
}

void fields(auto& field, Place& self) {
    field("future", self.branch);
    field("position", self.position);
    field("comparison", self.comparison);
}

void fields(auto& field, BlockKey& self) {
    field("origin", self.origin);
    field("scope", self.scope);
}

void fields(auto& field, Viewpoint& self) {
    field("mode", self.mode);
    field("chosen", self.folding.chosen);
    field("others", self.folding.others);
    field("graph", self.graph);
    field("x", self.x);
    field("y", self.y);
    field("zoom", self.zoom);
    field("colouring", self.colouring);
    field("shows_names", self.showsNames);
    field("shows_result", self.showsResult);
}

void fields(auto& field, Workspace& self) {
    field("name", self.name);
    field("format", self.format);
    field("notices", self.notices);
    field("steps", self.steps);
    field("futures", self.branches);
    field("comparisons", self.comparisons);
    field("place", self.place);
    field("past", self.history.past);
    field("undone", self.history.undone);
    field("breakpoints", self.breakpoints);
    field("viewpoint", self.viewpoint);
}

} // namespace gs::workspace
