package mcp

import (
	"context"
	"math"
	"slices"

	"github.com/specloom/specloom/internal/analysis"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/evidence"
	"github.com/specloom/specloom/internal/report"
	"github.com/specloom/specloom/internal/spec"
	"github.com/specloom/specloom/internal/views"
	"github.com/specloom/specloom/internal/workspace"
)

func (s *server) viewTool() tool {
	return topicTool(s, "view", "Look at the spec, its analysis, the evidence or the history. `what` is one of:",
		onReport(s, "state name?", "the base, and each form with its source and its verdicts; or only the named form", viewState),
		onInputs(s, "complement", "the gaps: regions of input that no scenario covers, each with an example and an id for a `Cover` change", whole(views.ComplementOf)),
		onInputs(s, "conflicts name?", "pairs of scenarios whose guards share an input, contradictory ones first; or only those of the named scenario", viewConflicts),
		onReport(s, "traces name?", "what each test or log trace matches, or why it does not, failures first; or only those with this id, run, status or scenario", viewTraces),
		onReport(s, "links name?", "which evidence grounds which form; or only for this form or artifact, with the artifact's content", viewLinks),
		onReport(s, "report", "all that the analysis found, with `verify` results and undecided questions", whole(func(r *report.Report) fullReport {
			return fullReport{r, recommend(r.Recommendations)}
		})),
		newTopic("instances", "the history, newest first", func(ctx context.Context, _ question) (*workspace.InstanceList, error) {
			return s.project.Instances(ctx, math.MaxInt)
		}),
		newTopic("diff from? to?", "what differs between two instances; by default, the last change or the unrecorded edits", s.viewDiff),
		newTopic("machines name?", "what `explore` can search, with its rules and domains, or its mistakes; name is the path of a Go model", s.viewMachines),
	)
}

type fullReport struct {
	*report.Report
	Recommendations []recommendation `json:"recommendations"`
}

type stateView struct {
	Spec       string     `json:"spec"`
	BaseSource *string    `json:"base_source,omitzero"`
	Forms      []formView `json:"forms"`
}

type formView struct {
	views.Form
	Flags   []string         `json:"flags,omitempty"`
	Status  analysis.Status  `json:"status"`
	Error   string           `json:"error,omitzero"`
	Reach   analysis.Reach   `json:"reach,omitzero"`
	Verdict analysis.Verdict `json:"verdict,omitzero"`
}

func viewState(r *report.Report, name string) (stateView, error) {
	view := views.StateOf(r)
	// A broken spec may define a name twice. Those of one kind and name are in the same order in each list.
	verdicts, flags := map[report.FormName][]report.Form{}, map[int][]string{}
	for _, f := range r.Summary.Forms {
		key := report.FormName{Kind: f.Kind, Name: f.Name}
		verdicts[key] = append(verdicts[key], f)
	}
	for _, sc := range r.Scenarios {
		flags[sc.Line] = sc.Flags.Words()
	}
	out := stateView{Spec: view.Spec}
	if name == "" {
		out.BaseSource = &view.BaseSource
	}
	for _, form := range view.Forms {
		key := report.FormName{Kind: form.Kind, Name: form.Name}
		f := verdicts[key][0]
		if verdicts[key] = verdicts[key][1:]; name == "" || name == form.Name {
			out.Forms = append(out.Forms, formView{form, flags[form.Line], f.Status, f.Error, f.Reach, f.Verdict})
		}
	}
	if name != "" && out.Forms == nil {
		return out, unknown("form", name, formNames(r))
	}
	return out, nil
}

func formNames(r *report.Report, kinds ...spec.Kind) (names []string) {
	for _, f := range r.Summary.Forms {
		if kinds == nil || slices.Contains(kinds, f.Kind) {
			names = append(names, f.Name)
		}
	}
	return names
}

func unknown(what, name string, names []string) error {
	return diag.Errorf("there is no %s `%s`", what, name).Hintf("leave `name` out to see them all, or use `find`").Suggest(name, names)
}

// worstFirst returns the items that are wanted, the bad ones before the others.
func worstFirst[T any](items []T, wanted, bad func(T) bool) []T {
	sorted := slices.Grow([]T(nil), len(items)) // there can be one for each trace
	for _, isBad := range []bool{true, false} {
		for _, item := range items {
			if wanted(item) && bad(item) == isBad {
				sorted = append(sorted, item)
			}
		}
	}
	if len(sorted) == 0 {
		return nil
	}
	return sorted
}

func viewConflicts(r *report.Report, name string) (views.Conflicts, error) {
	view := views.ConflictsOf(r)
	if names := formNames(r, spec.KindScenario); name != "" && !slices.Contains(names, name) {
		return view, unknown("scenario", name, names)
	}
	view.Conflicts = worstFirst(view.Conflicts,
		func(c analysis.Conflict) bool { return name == "" || name == c.A || name == c.B },
		func(c analysis.Conflict) bool { return c.Contradictory != analysis.No })
	return view, nil
}

func viewTraces(r *report.Report, name string) (*views.Traces, error) {
	view := views.TracesOf(r)
	view.Traces = worstFirst(view.Traces,
		func(t evidence.Trace) bool {
			return name == "" || name == t.ID || name == t.Run || name == string(t.Status) ||
				slices.Contains(t.Scenarios, name) || t.Diagnosis != nil && t.Diagnosis.Subject == name
		},
		func(t evidence.Trace) bool { return t.Diagnosis != nil })
	if names := formNames(r, spec.KindScenario); name != "" && view.Traces == nil && !slices.Contains(names, name) {
		return nil, unknown("trace with the id, run, status or scenario", name, names)
	}
	return view, nil
}

type linksView struct {
	views.Links
	Artifact *evidence.Artifact `json:"artifact,omitzero"`
}

func viewLinks(r *report.Report, name string) (linksView, error) {
	view := linksView{Links: *views.LinksOf(r)}
	view.Components = worstFirst(view.Components,
		func(c evidence.Component) bool { return name == "" || name == c.Name },
		func(c evidence.Component) bool { return c.NeedsLink() && !c.Linked() })
	view.Artifacts = worstFirst(view.Artifacts,
		func(a views.LinkedArtifact) bool {
			return name == "" || name == a.ID || slices.Contains(a.Components, name)
		},
		func(a views.LinkedArtifact) bool { return a.Components == nil })
	for _, a := range r.Evidence.Set.Artifacts {
		if a.ID == name {
			view.Artifact = a
		}
	}
	if name != "" && view.Components == nil && view.Artifacts == nil {
		return view, unknown("form or artifact", name, formNames(r))
	}
	return view, nil
}

type diffView struct {
	*workspace.Result
	Recommendations []recommendation `json:"recommendations"`
}

func (s *server) viewDiff(ctx context.Context, q question) (view diffView, err error) {
	switch {
	case (q.From == 0) != (q.To == 0):
		return view, diag.Errorf("a diff needs both `from` and `to`, or neither").Hintf("`specloom view instances` lists the instances")
	case q.From == 0:
		view.Result, err = s.project.LatestDiff(ctx)
	default:
		view.Result, err = s.project.Diff(ctx, q.From, q.To)
	}
	if err == nil {
		view.Recommendations = recommend(view.Result.Recommendations)
	}
	return view, err
}

func (s *server) viewMachines(ctx context.Context, q question) (*workspace.Validation, error) {
	target, err := s.project.Target(q.Name, "")
	if err != nil {
		return nil, err
	}
	return workspace.Validate(ctx, target)
}
