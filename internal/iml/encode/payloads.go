package encode

// payloads are what the constructors of a variant hold, by tag. They are a Braun tree, in which nil is empty:
// a value costs nothing for the constructors that it cannot have, and a merge shares what only one side has.
type payloads struct {
	first *Value       // that of tag 0, or nil
	rest  [2]*payloads // those of 1, 3, 5…, and of 2, 4, 6…
}

func (p *payloads) at(tag int) *Value {
	for ; p != nil; tag = (tag - 1) / 2 {
		if tag == 0 {
			return p.first
		}
		p = p.rest[(tag-1)%2]
	}
	return nil
}

// put adds a payload, unless that is nil. It changes the tree, which must not be shared yet.
func (p *payloads) put(tag int, payload *Value) *payloads {
	if payload == nil {
		return p
	}
	if p == nil {
		p = new(payloads)
	}
	if tag == 0 {
		p.first = payload
	} else {
		p.rest[(tag-1)%2] = p.rest[(tag-1)%2].put((tag-1)/2, payload)
	}
	return p
}

// each visits the payloads, in an order that depends only on their tags.
func (p *payloads) each(visit func(tag int, payload Value)) { p.eachFrom(0, 1, visit) }

func (p *payloads) eachFrom(tag, stride int, visit func(int, Value)) {
	if p == nil {
		return
	}
	if p.first != nil {
		visit(tag, *p.first)
	}
	for i, rest := range p.rest {
		rest.eachFrom(tag+(i+1)*stride, 2*stride, visit)
	}
}

// union returns the payloads of both. Where each has its own for a tag, it takes what combine returns.
func (e *encoder) union(p, q *payloads, combine func(tag int, x, y Value) *Value) *payloads {
	return e.unionFrom(p, q, 0, 1, combine)
}

func (e *encoder) unionFrom(p, q *payloads, tag, stride int, combine func(int, Value, Value) *Value) *payloads {
	switch {
	case p == nil:
		return q
	case q == nil || p == q:
		return p
	}
	e.spend(1)
	both := &payloads{first: p.first}
	if p.first == nil {
		both.first = q.first
	} else if q.first != nil && q.first != p.first {
		both.first = combine(tag, *p.first, *q.first)
	}
	for i := range both.rest {
		both.rest[i] = e.unionFrom(p.rest[i], q.rest[i], tag+(i+1)*stride, 2*stride, combine)
	}
	return both
}
