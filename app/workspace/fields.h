#pragma once

#include "views/document/workspace.h"

// What a workspace file has of each struct, under which key. Writing and reading share this, so they cannot part.
// Keys, and the orders of enums and variants, are the format: docs/workspaces.md says how it may change.

namespace gs::workspace {

template <class T, template <class...> class Template>
constexpr bool isA = false;
template <template <class...> class Template, class... Arguments>
constexpr bool isA<Template<Arguments...>, Template> = true;

template <class T>
constexpr bool isList = isA<T, std::vector> || isA<T, std::set> || isA<T, std::map>;

/// A string that is taken to be safe to print, and so is made so when it is read.
struct Printable {
    std::string& text;
};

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
inline constexpr const char* poolOf<views::Comparison> = "comparisons";

/// The greatest value of an enum. One without an entry may have any.
template <class Enum>
constexpr std::optional<Enum> lastOf;
template <>
inline constexpr std::optional<Format> lastOf<Format> = Format::GraphDef;
template <>
inline constexpr std::optional<ElementType> lastOf<ElementType> = ElementType::Unknown;
template <>
inline constexpr std::optional<State> lastOf<State> = State::Io;
template <>
inline constexpr std::optional<Ending> lastOf<Ending> = Ending::Refused;
template <>
inline constexpr std::optional<Verdict::Kind> lastOf<Verdict::Kind> = Verdict::Kind::NotChecked;
template <>
inline constexpr std::optional<diff::Distinction::Kind> lastOf<diff::Distinction::Kind> = diff::Distinction::Kind::Note;
template <>
inline constexpr std::optional<views::ViewMode> lastOf<views::ViewMode> = views::ViewMode::Graph;
template <>
inline constexpr std::optional<views::Folding::Others> lastOf<views::Folding::Others> = views::Folding::Others::Closed;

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

void fields(auto& field, Verdict& self) {
    field("kind", self.kind);
    field("error", self.error);
    field("reason", Printable{self.reason});
    field("difference", self.difference);
    field("is_intended", self.isIntended);
    field("is_pending", self.isPending);
}

void fields(auto& field, Footprint& self) {
    field("graph", self.graph);
    field("relied", self.relied);
    field("bystanders", self.bystanders);
    field("forgets_state", self.forgetsState);
}

void fields(auto& field, Step& self) {
    field("number", self.number);
    field("pass", self.pass);
    field("rule", self.rule);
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
    field("verdict", self.verdict);
}

void fields(auto& field, Timeline::Entry& self) {
    field("parent", self.parent);
    field("step", self.step);
}

void fields(auto& field, Edit& self) {
    field("rule", self.rule);
    field("graph", self.graph);
    field("subject", self.subject);
    field("patch", self.patch);
}

void fields(auto& field, PipelineEntry& self) {
    field("pass", self.pass);
    field("most_steps", self.mostSteps);
    field("is_enabled", self.isEnabled);
    field("edits", self.edits);
}

void fields(auto& field, HandStep& self) {
    field("rule", self.rule);
    field("node", self.node);
}

void fields(auto& field, Plan& self) {
    field("pipeline", self.pipeline);
    field("state", self.options.state);
    field("skip", self.options.skip);
    field("by_hand", self.options.byHand);
    field("disabled", self.options.disabled);
    field("verifies", self.options.verifies);
    field("tolerance", self.options.check.tolerance);
    field("feed", self.options.feed);
}

void fields(auto& field, Costs& self) {
    field("operators", self.operators);
    field("multiply_adds", self.multiplyAdds);
    field("weight_bytes", self.weightBytes);
    field("peak_activation_bytes", self.peakActivationBytes);
    field("is_lower_bound", self.isLowerBound);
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
}

void fields(auto& field, PassResult& self) {
    field("pass", self.pass);
    field("steps", self.steps);
    field("ending", self.ending);
    field("misses", self.misses);
    field("refusal", Printable{self.refusal});
    field("before", self.before);
    field("after", self.after);
}

void fields(auto& field, diff::Distinction& self) {
    field("kind", self.kind);
    field("subject", Printable{self.subject});
    field("detail", Printable{self.detail});
    field("first", self.first);
    field("second", self.second);
}

void fields(auto& field, views::Comparison& self) {
    field("step", self.step);
    field("distinctions", self.distinctions);
}

void fields(auto& field, views::Branch& self) {
    field("label", self.label);
    field("plan", self.plan);
    field("line", self.line);
    field("results", self.results);
    field("verdict", self.verdict);
    field("comparison", self.comparison);
    field("is_superseded", self.isSuperseded);
}

void fields(auto& /*field*/, views::FailedCheck& /*self*/) {}

void fields(auto& field, views::Breakpoint& self) {
    field("target", self.target);
    field("node_label", self.nodeLabel);
}

void fields(auto& field, views::Place& self) {
    field("future", self.branch);
    field("position", self.position);
}

void fields(auto& field, views::BlockKey& self) {
    field("origin", self.origin);
    field("scope", self.scope);
}

void fields(auto& field, views::Viewpoint& self) {
    field("mode", self.mode);
    field("chosen", self.folding.chosen);
    field("others", self.folding.others);
    field("graph", self.graph);
    field("x", self.x);
    field("y", self.y);
    field("zoom", self.zoom);
}

void fields(auto& field, views::Workspace& self) {
    field("name", self.name);
    field("format", self.format);
    field("notices", self.notices);
    field("steps", self.steps);
    field("futures", self.branches);
    field("place", self.place);
    field("past", self.history.past);
    field("undone", self.history.undone);
    field("breakpoints", self.breakpoints);
    field("viewpoint", self.viewpoint);
}

} // namespace gs::workspace
