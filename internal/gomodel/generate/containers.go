package generate

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/specloom/specloom/internal/gomodel/shape"
)

// maxListedArray is the longest array whose maps and slices are listed one by one.
const maxListedArray = 16

// partLiteral returns the body of a driver.Part literal.
func (g *generator) partLiteral(index int) string {
	var containers []string
	part := g.part(index)
	for _, field := range g.State.Parts[index].Fields {
		if !g.listContainers(&containers, g.field(expand("$g.m"), g.State.Root, field), g.State.Struct.Field(field).Type()) {
			return expand("{Put: $g.put%[1]s, Get: $g.get%[1]s}", part)
		}
	}
	return expand("{Containers: []$driver.Container{%s}}", strings.Join(containers, ", "))
}

// listContainers appends a driver.Container literal for each map and slice in the variable x.
// It returns false unless those are all that decoding could change.
func (g *generator) listContainers(list *[]string, x string, t types.Type) (complete bool) {
	if g.survivesDecoding(t) {
		return true
	}
	spare := 0
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i, field := range shape.Fields(u) {
			if !g.listContainers(list, g.field(x, t, i), field.Type()) {
				return false
			}
		}
		return true
	case *types.Array:
		complete = u.Len() <= maxListedArray && !shape.Is[*types.Array](u.Elem())
		for i := range u.Len() {
			complete = complete && g.listContainers(list, fmt.Sprintf("%s[%d]", x, i), u.Elem())
		}
		return complete
	case *types.Pointer:
		return false
	case *types.Slice:
		spare = g.spare(u.Elem())
	}
	*list = append(*list, fmt.Sprintf("{Field: &%s, Spare: %d}", x, spare))
	return !slices.ContainsFunc(shape.Inside(t), func(inner types.Type) bool { return !g.survivesDecoding(inner) })
}

// survivesDecoding reports whether every value of t can be state, and comes out of decoding just as it went in.
func (g *generator) survivesDecoding(t types.Type) bool {
	return !slices.ContainsFunc(shape.Reach(t), func(reached types.Type) bool {
		if pointer, ok := reached.Underlying().(*types.Pointer); ok {
			return g.State.Interior || shape.Same(pointer.Elem(), g.State.Root) || g.mayOutliveRun(pointer.Elem())
		}
		return shape.Is[*types.Map](reached) || shape.Is[*types.Slice](reached)
	})
}

// mayOutliveRun reports whether an object of type t may belong to a package variable, here or in another package.
// Decoding makes a copy of it, so that one run cannot change it for another.
func (g *generator) mayOutliveRun(t types.Type) bool {
	scope := g.Package.Types.Scope()
	if named, isNamed := types.Unalias(t).(*types.Named); !isNamed || named.Obj().Pkg() != g.Package.Types {
		return true
	}
	return slices.ContainsFunc(scope.Names(), func(name string) bool {
		variable, isVariable := scope.Lookup(name).(*types.Var)
		return isVariable && shape.Index(shape.Reach(variable.Type()), t) >= 0
	})
}
