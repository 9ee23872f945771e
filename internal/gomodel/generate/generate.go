// Package generate writes the Go code that joins a model to the driver: a codec for its state, a
// loop for each rule, and copies of its rules whose guards return instead of panicking.
//
// The code is compiled as part of the model's own package, so it sees unexported names.
package generate

import (
	"bytes"
	"fmt"
	"go/types"
	"path/filepath"
	"strings"

	"github.com/specloom/specloom"
	"github.com/specloom/specloom/internal/gomodel/inspect"
	"github.com/specloom/specloom/internal/gomodel/load"
	"github.com/specloom/specloom/internal/gomodel/shape"
	"github.com/specloom/specloom/internal/gomodel/toolchain"
	"github.com/specloom/specloom/internal/harness"
)

// Entry is the generated function that runs the model.
const Entry = "Specloom_Main"

type generator struct {
	*inspect.Model
	code         // of the generated file
	members code // of the struct that holds one copy of the model
	pools   code // members of the struct that holds a part's pools
	resets  code

	imports  []string // paths; each is known by its index
	types    []types.Type
	declared map[string]bool
	queue    []func() // declarations that are used but not yet written
	fields   []string
	appended map[*load.File]*code // to the user's files
}

// code is Go source. In a format, but never in its arguments, $ stands for the reserved prefix.
type code struct{ bytes.Buffer }

func expand(format string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(format, "$", inspect.Prefix), args...)
}

func (c *code) line(format string, args ...any) { c.WriteString(expand(format, args...) + "\n") }

// Package returns the model's package, with the generated code in it.
func Package(m *inspect.Model) *toolchain.Source {
	g := &generator{Model: m, declared: map[string]bool{}, fields: []string{m.Name}, appended: map[*load.File]*code{}}
	for _, file := range m.Package.Files {
		g.appended[file] = &code{}
	}
	g.writeBinding()

	source := &toolchain.Source{Path: load.Path, Language: m.Package.Language, Imports: append(g.imports, m.Package.Imports...)}
	name := m.Package.Types.Name()
	if name == "main" { // which could not be imported
		name = "main_"
	}
	for _, file := range m.Package.Files {
		clause, text := m.Package.Span(file.Syntax.Name), file.Source.Text
		text = text[:clause.Start] + name + text[clause.End:] + "\n" + g.appended[file].String()
		source.Files = append(source.Files, toolchain.File{Name: filepath.Base(file.Path), Text: toolchain.Placed(file.Path, []byte(text))})
	}
	var file code
	file.line("//go:build go1.27\n\npackage %s\n", name)
	for _, library := range []string{"call", "codec", "driver", "runner"} {
		path := specloom.Path + "/internal/gomodel/" + library
		source.Imports = append(source.Imports, path)
		file.line("import $%s %q", library, path)
	}
	for i, path := range g.imports {
		file.line("import $package%d %q", i, path)
	}
	file.line(`import $unsafe "unsafe"`)
	file.line("type $Call = $call.Call")
	file.line("var _ $unsafe.Pointer")
	file.line("func %s() {", Entry)
	if m.System != nil {
		file.line("$runner.System(%s, %q)", m.System.Name(), harness.Encode(m.Binding()))
	}
	file.line("$runner.Main($bind)\n}")
	file.line("type $copy struct {\n%s}", &g.members)
	file.line("type $pools struct {\n%s}", &g.pools)
	file.line("func ($p *$pools) reset() {\n%s}", &g.resets)
	source.Files = append(source.Files, toolchain.File{Name: "generated.go", Text: append(file.Bytes(), g.Bytes()...)})
	return source
}

// once returns name, and arranges for write to declare it if that has not been done.
func (g *generator) once(name string, write func(name string)) string {
	if !g.declared[name] {
		g.declared[name] = true
		g.queue = append(g.queue, func() { write(name) })
	}
	return name
}

func (g *generator) flush() {
	for len(g.queue) > 0 {
		write := g.queue[0]
		g.queue = g.queue[1:]
		write()
	}
}

// number tells apart the declarations for different types.
func (g *generator) number(t types.Type) int {
	if shape.Index(g.types, t) < 0 {
		g.types = append(g.types, t)
	}
	return shape.Index(g.types, t)
}

func (g *generator) writeBinding() {
	g.members.line("m, saved %s", g.Name)
	g.members.line("s *$driver.Stepper; w *$codec.Writer; r *$codec.Reader")
	g.line("func $bind($s *$driver.Stepper) *$driver.Binding {")
	g.line("$g := &$copy{s: $s, w: &$s.Writer, r: &$s.Reader}")
	g.line("return &$driver.Binding{Model: &$g.m, Link: (*$call.Link)($unsafe.Pointer(&$g.m%s)),", g.Program)
	g.line("Decode: $g.%s, Fields: $fields[:],", g.decoder())
	g.line("Init: $driver.Rule%s,", g.rule(g.Init, "Init"))
	g.line("Rules: []$driver.Rule{")
	for i, rule := range g.Rules {
		g.line("%s,", g.rule(rule, fmt.Sprint(i)))
	}
	g.line("}, Conditions: []$driver.Condition{")
	for _, c := range g.Conditions {
		g.line("{Holds: func() bool { return bool($g.m.%s()) }, Restore: %s},", c.Func.Name(), g.restorer(c.Effects.Writes))
	}
	g.line("}, Parts: []$driver.Part{")
	for i := range g.State.Parts {
		g.line("%s,", g.partLiteral(i))
	}
	g.line("}, Queries: []any{")
	for _, query := range g.Queries {
		g.line("(*%s).%s,", g.Name, query.Func.Name())
	}
	g.line("}, Objects: []any{")
	for _, object := range g.State.Objects {
		g.line("(*%s)(nil),", g.view(object))
	}
	g.line("}}\n}")
	g.flush()
	g.line("var $fields = [...]string{")
	for _, field := range g.fields {
		g.line("%q,", field)
	}
	g.line("}")
}
