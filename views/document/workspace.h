#pragma once

#include "core/debugger/viewpoint.h"
#include "core/formats/format.h"
#include "views/document/breakpoint.h"
#include "views/document/future.h"

namespace gs::views {

/// A point in one of a document's futures.
struct Place {
    std::size_t branch = 0;
    StepNumber position = StepNumber::None;

    bool operator==(const Place&) const = default;
};

/// Where the user has been. Steps, edits and changes to the pipeline all move there, so undoing any of them is going
/// back.
struct History {
    std::vector<Place> past;
    std::vector<Place> undone;
};

/// All the work on one model, as a plain value that can be saved.
struct Workspace {
    /// Of the model's file, without its folder.
    std::string name;
    Format format = Format::Text;
    Notices notices;
    Shared<Model> original;
    std::vector<Timeline::Entry> steps;
    std::vector<Branch> branches;
    Place place;
    History history;
    std::vector<Breakpoint> breakpoints;
    std::optional<Viewpoint> viewpoint;

    /// Those of the current future, up to `last`.
    std::vector<Step> stepsUpTo(StepNumber last) const {
        std::vector<Step> line;
        for (const Timeline::Point point : std::span(branches[place.branch].line).first(toCount(last)))
            line.push_back(steps[point.index()].step);
        return line;
    }
};

inline Workspace freshWorkspace(Opened opened, const std::filesystem::path& file, Plan plan) {
    return {
        file.filename().string(),        opened.format, std::move(opened.notices), share(std::move(opened.model)), {},
        {{"As opened", std::move(plan)}}};
}

} // namespace gs::views
