package workspace

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/specloom/specloom/internal/behavior"
	"github.com/specloom/specloom/internal/cord"
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/explore"
	"github.com/specloom/specloom/internal/gomodel"
	"github.com/specloom/specloom/internal/machine"
	"github.com/specloom/specloom/internal/specmachine"
)

// A catalogue is the machines of a project: its Go models or its spec, and those of its Cord.
type catalogue struct {
	names     []string // of the models
	goPackage *gomodel.Package
	goModels  map[string]*gomodel.Model // those that have been asked for
	spec      *specmachine.Machine
	exercised func() cacheFile // has the exercises of that spec, if they have been found
	cord      func() (*cord.Project, error)
}

// open reads the project of a target. Close the result after use.
func (t Target) open(ctx context.Context) (*catalogue, error) {
	goModel, base, err := t.locate()
	if err != nil {
		return nil, err
	}
	c := &catalogue{goModels: map[string]*gomodel.Model{}}
	c.cord = sync.OnceValues(func() (*cord.Project, error) { return loadCord(cordFolder(goModel, base), base) })
	if goModel != "" {
		if c.goPackage, err = loadGo(ctx, goModel, base); err == nil {
			c.names = c.goPackage.Names()
		}
	} else if !t.IsCordAlone() {
		if err = c.openSpec(ctx, base); err == nil {
			c.names = []string{c.spec.Signature().Name}
		}
	}
	return c, err
}

func (c *catalogue) openSpec(ctx context.Context, dir string) error {
	w, err := Open(dir)
	if err != nil {
		return err
	}
	defer w.Close()
	now, err := w.read(ctx)
	if err != nil {
		return err
	}
	c.exercised = func() cacheFile { return loadCache(w.Dir(), exercisesFolder, now.specHash()) }
	c.spec, err = specmachine.New(now.system())
	return err
}

func (c *catalogue) close() {
	if c.spec != nil {
		c.spec.Close()
	}
}

func (c *catalogue) models() cord.Models { return cord.Models{Names: c.names, Signature: c.signature} }

func (c *catalogue) signature(name string) (*machine.Signature, error) {
	if c.spec != nil {
		return c.spec.Signature(), nil
	}
	if c.goModels[name] == nil {
		m, err := c.goPackage.Model(name)
		if err != nil {
			return nil, err
		}
		c.goModels[name] = m
	}
	return &c.goModels[name].Summary().Signature, nil
}

// A runnable is one machine of a catalogue.
type runnable struct {
	goModel  *gomodel.Model  // if it runs in a process of its own; or else
	model    machine.Machine // nil for Cord alone
	plan     *behavior.Plan  // nil for the model alone
	sources  []*diag.Source  // of the plan
	warnings []*diag.Diagnostic
}

// machine returns the machine with a name. With none, it is the only model; or, where there is no
// model, the only Cord machine that is for exploration.
func (c *catalogue) machine(name string) (*runnable, error) {
	if name == "" && len(c.names) == 1 {
		return c.modelAlone(c.names[0])
	}
	project, err := c.cord()
	if err != nil {
		return nil, err
	}
	if explorable, _ := machineNames(project); name == "" && len(c.names) == 0 && len(explorable) == 1 {
		name = explorable[0]
	}
	switch {
	case project.Has(name):
	case slices.Contains(c.names, name), name == "" && len(project.Machines()) == 0 && c.goPackage != nil:
		return c.modelAlone(name)
	default:
		return nil, c.unknown(name, project)
	}
	compiled, err := project.Compile(name, c.models())
	if err != nil {
		return nil, err
	}
	r := c.runnable(compiled.Model)
	r.plan, r.sources, r.warnings = compiled.Plan, project.Sources, compiled.Warnings
	return r, nil
}

func (c *catalogue) runnable(model string) *runnable {
	if c.spec != nil {
		return &runnable{model: c.spec}
	}
	return &runnable{goModel: c.goModels[model]}
}

func (c *catalogue) modelAlone(name string) (*runnable, error) {
	if _, err := c.signature(name); err != nil {
		return nil, err
	}
	r := c.runnable(name)
	if r.goModel == nil {
		return r, nil
	}
	err := r.goModel.CheckDomains()
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		if project, cordErr := c.cord(); cordErr == nil && len(project.Machines()) > 0 {
			return nil, d.Hintf("if Cord gives the values, name one of its machines: %s; or else %s", listMachines(nil, project), d.Hint)
		}
	}
	return r, err
}

func machineNames(project *cord.Project) (explorable, others []string) {
	for _, m := range project.Machines() {
		if m.ForExploration {
			explorable = append(explorable, m.Name)
		} else {
			others = append(others, m.Name)
		}
	}
	return explorable, others
}

// listMachines puts last those that are not for exploration.
func listMachines(models []string, project *cord.Project) string {
	explorable, others := machineNames(project)
	return strings.Join(slices.Concat(models, explorable, others), ", ")
}

func (c *catalogue) unknown(name string, project *cord.Project) *diag.Diagnostic {
	all := listMachines(c.names, project)
	switch nearest := diag.Nearest(name, strings.Split(all, ", ")); {
	case all == "":
		return diag.Errorf("the project has no model and no machine").Hintf("declare one: `machine Main() : CONFIG { … }`")
	case name == "":
		return diag.Errorf("there are several machines").Hintf("name one of them: %s", all)
	case nearest != "" && len(project.Machines()) > 0:
		return diag.Errorf("there is no machine `%s`", name).Hintf("did you mean `%s`? the machines are: %s", nearest, all)
	}
	return diag.Errorf("there is no machine `%s`", name).Hintf("the machines are: %s", all)
}

// explore sends to printed what the model prints.
func (r *runnable) explore(ctx context.Context, options explore.Options, printed io.Writer) (result *explore.Result, err error) {
	if r.goModel != nil {
		result, err = r.goModel.Through(r.plan, r.sources).Explore(ctx, options, printed)
	} else {
		result, err = behavior.Explore(ctx, r.plan, r.model, options)
	}
	if fault, ok := errors.AsType[*machine.Fault](err); ok && r.plan != nil {
		return nil, diag.At(r.sources, cmp.Or(fault.Place, r.plan.Place), fault.Message).Hintf("%s", fault.Hint)
	}
	if err != nil {
		return nil, err
	}
	notes := []string{}
	for _, warning := range r.warnings {
		notes = append(notes, strings.TrimSuffix(warning.Error()+"; "+warning.Hint, "; "))
	}
	result.Notes = append(notes, result.Notes...)
	return result, nil
}
