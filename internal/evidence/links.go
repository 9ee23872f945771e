package evidence

import (
	"slices"

	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/spec"
)

const noSuchFormMessage = "the spec has nothing named `%s`"

// noSuchForm takes the name that was probably meant, or "".
func noSuchForm(d *diag.Diagnostic, meant string) *diag.Diagnostic {
	if meant != "" {
		return d.Hintf("did you mean `%s`?", meant)
	}
	return d.Hintf("a link names a predicate, transition, scenario, init or invariant")
}

// formNames returns the names that a link may have, sorted.
func formNames(sp *spec.Spec) []string {
	var names []string
	for _, form := range sp.Forms() {
		names = append(names, form.Name)
	}
	slices.Sort(names)
	return names
}

// account works out all of the result that follows from its traces and the links.
func (r *Result) account(sp *spec.Spec) {
	byName := map[string][]*Component{}
	scenarios := map[string]*Component{}
	r.Components = make([]Component, len(sp.Forms()))
	for i, form := range sp.Forms() {
		c := &r.Components[i]
		c.Kind, c.Name = form.Kind, form.Name
		byName[c.Name] = append(byName[c.Name], c)
		if c.Kind == spec.KindScenario {
			scenarios[c.Name] = c
		}
	}
	for _, sc := range sp.Scenarios {
		scenarios[sc.Name].unspecified = sc.Unspecified
	}
	linked := r.followLinks(byName, formNames(sp))
	traces := r.Traces
	for _, a := range r.Set.Artifacts {
		idle := true
		if a.Kind.IsTrace() {
			t := &traces[0]
			traces = traces[1:]
			r.Counts.Add(t.Status)
			for _, name := range t.Scenarios {
				scenarios[name].matchedBy(t)
			}
			idle = t.Diagnosis == nil && len(t.Scenarios) == 0 && t.Status != Unspecified
		}
		if idle && !linked[a] {
			r.Unlinked = append(r.Unlinked, a)
		}
	}
}

func (c *Component) matchedBy(t *Trace) {
	if c.Traces++; c.Traces == 1 || t.Confirms && !c.Confirmed {
		c.Example, c.Confirmed = t.ID, t.Confirms
	}
}

// followLinks records the links that were made by hand, and returns the artifacts that have one.
func (r *Result) followLinks(byName map[string][]*Component, names []string) map[*Artifact]bool {
	// Looking for a near id or name reads them all, so when many are gone it must not be done for every link.
	const maxSuggestions = 20
	meant := map[string]string{}
	linked, seen := map[*Artifact]bool{}, map[[2]string]bool{}
	r.Errors = slices.Clone(r.Set.Errors)
	stale := map[*Artifact]bool{}
	for _, s := range r.Stale {
		stale[s.Artifact], linked[s.Artifact] = true, true // more links would not help it
	}
	for _, link := range r.Set.Links {
		ends := [2]string{link.ArtID, link.CompName}
		if seen[ends] {
			continue
		}
		seen[ends] = true
		dangling := DanglingLink{Link: link}
		switch a := r.Set.byID[link.ArtID]; {
		case a == nil:
			dangling.Error = link.errorAtKey("art_id", "there is no artifact `%s`", link.ArtID).Hintf("add it, or remove this link")
			if len(r.Dangling) < maxSuggestions {
				dangling.Error = r.Set.noSuchArtifact(dangling.Error, link.ArtID)
			}
		case byName[link.CompName] == nil:
			if _, known := meant[link.CompName]; !known && len(meant) < maxSuggestions {
				meant[link.CompName] = diag.Nearest(link.CompName, names)
			}
			dangling.Meant = meant[link.CompName]
			dangling.Error = noSuchForm(link.errorAtKey("comp_name", noSuchFormMessage, link.CompName), dangling.Meant)
		case stale[a]:
			continue
		default:
			linked[a] = true
			for _, c := range byName[link.CompName] {
				c.Artifacts = append(c.Artifacts, a.ID)
			}
			continue
		}
		r.Dangling, r.Errors = append(r.Dangling, dangling), append(r.Errors, dangling.Error)
	}
	return linked
}
