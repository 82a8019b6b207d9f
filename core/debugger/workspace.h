#pragma once

#include "core/debugger/breakpoint.h"
#include "core/debugger/history.h"
#include "core/debugger/viewpoint.h"
#include "core/formats/format.h"

namespace gs {

/// The Source is the model that all work starts from.
struct Source {
    /// This is the name of the model's file, without its folder. It is not safe to print as it is.
    std::string name;
    Format format = Format::Text;
    /// The notices are from reading the file.
    Notices notices;
    Shared<Model> original;
};

/// A Workspace is all the work on one model, as a plain value that can be saved.
struct Workspace : Source {
    std::vector<Timeline::Entry> steps;
    Branches branches;
    Indexed<ComparisonId, Shared<Comparison>> comparisons;
    Place place;
    History history;
    std::vector<Breakpoint> breakpoints;
    std::optional<Viewpoint> viewpoint;

    /// The workspace has one branch, in which the plan has yet to run.
    static Workspace forModel(Opened opened, const std::filesystem::path& file, Plan plan = {});
    /// The workspace has one branch, which made these steps. Its cursor is behind the last of them.
    static Workspace forRun(Source source, Branch branch, std::vector<Step> steps);

    const Branch& branch() const { return branches[place.branch]; }
    /// The result has the first steps of the current branch.
    std::vector<Step> stepsUpTo(StepNumber last) const;
    Model modelAtCursor() const;
};

} // namespace gs
