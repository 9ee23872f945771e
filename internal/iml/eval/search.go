package eval

import (
	"fmt"
	"sync"
)

// A search of a long constant list is given only the items that have the keys which it wants.
// That serves any function that is a [walk], whether it is List.mem, List.filter or one of the program's own.

const (
	largeData    = 64  // the size of a list of about 20 numbers
	maxKeyLength = 256 // the keys of large values are cut short, which only lets more items through
)

// narrow replaces a large constant among the arguments of a call by the part of it that matters.
func (c *compiler) narrow(callee operand, args []operand, assignments *[]assignment) {
	if f := callee.taking(len(args)); f == nil || f.recursions == 0 || callee.kind != known || c.trial != nil {
		return
	}
	for i, list := range args {
		// A list such as `given :: table` would get an index of the whole table for each given value.
		if list.kind != known || !list.value.isLarge() || c.own[list.value] {
			continue
		}
		w := walkOf(callee, i)
		if w == nil {
			continue
		}
		for k, arg := range args {
			args[k] = c.keep(arg, assignments)
		}
		if keys := w.keys(args, c.slots); keys != nil {
			args[i] = compute(c.globals.itemsWith(list.value, keys))
		}
	}
}

func (v Value) isLarge() bool { return v.ref != nil && v.ref.size > largeData }

// A listIndex has the items of a list for each value of their keys, as lists with the same end.
type listIndex struct {
	once  sync.Once
	lists map[string]Value
	end   Value
}

type indexName struct {
	list  Value
	parts string
}

// itemsWith returns the code for a list without the items that lack one of the keys.
func (g *Globals) itemsWith(list Value, keys []key) code {
	name := indexName{list: list}
	for _, k := range keys {
		name.parts += fmt.Sprint(k.part.path[:k.part.length])
	}
	shared, _ := g.indexes.LoadOrStore(name, new(listIndex))
	index := shared.(*listIndex)
	index.once.Do(func() { index.fill(list, keys) })
	return func(t *thread) Value {
		text := make([]byte, 0, 64)
		for i := range keys {
			wanted := keys[i].wanted.value
			if at := &keys[i].wanted; at.kind == stored {
				wanted = at.place.inside(t.stack[t.base+int(at.place.slot)])
			}
			text = AppendKeyStart(text, wanted, maxKeyLength)
		}
		t.spend(len(text) / 16)
		if items, ok := index.lists[string(text)]; ok {
			return items
		}
		return index.end
	}
}

func (index *listIndex) fill(list Value, keys []key) {
	items, end := list.Items()
	groups := map[string][]Value{}
	for _, item := range items {
		var text []byte
		for _, k := range keys {
			text = AppendKeyStart(text, k.part.inside(item), maxKeyLength)
		}
		groups[string(text)] = append(groups[string(text)], item)
	}
	index.lists, index.end = make(map[string]Value, len(groups)), end
	for text, group := range groups {
		index.lists[text] = Prepend(group, end)
	}
}

// inside follows the path from the value in the slot. That may lead into a constructor which the value
// does not have. The walk then makes no comparison, so any result will do.
func (p place) inside(v Value) Value {
	for _, index := range p.path[:p.length] {
		if v.ref == nil || int(index) >= len(v.ref.parts) {
			return Value{}
		}
		v = v.ref.parts[index]
	}
	return v
}
