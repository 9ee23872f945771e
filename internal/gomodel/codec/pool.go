package codec

// A Pool owns the slices, maps or objects that states are decoded into. What a state happens to
// point at cannot be reused instead: a rule may have pointed it at a package's own data.
// Decoding a state again gives the same addresses, so pointer arguments outlive an undo.
type Pool[T any] struct {
	items []T
	used  int
}

// Reset takes everything back.
func (p *Pool[T]) Reset() { p.used = 0 }

// Used returns what has been handed out, in order.
func (p *Pool[T]) Used() []T { return p.items[:p.used] }

func (p *Pool[T]) next() *T {
	if p.used == len(p.items) {
		p.items = append(p.items, *new(T))
	}
	p.used++
	return &p.items[p.used-1]
}

// Slice returns n elements to overwrite, with room to append spare more.
func Slice[E any](p *Pool[[]E], n, spare int) []E {
	if n == 0 {
		return nil
	}
	s := p.next()
	if len(*s) < n+spare {
		*s = make([]E, 2*n+spare)
	}
	return (*s)[: n : n+spare]
}

// Map returns an empty map for about n entries.
func Map[M ~map[K]V, K comparable, V any](p *Pool[M], n int) M { return reuse(p.next(), n) }

// reuse empties a map for n entries. It replaces one that is far too large, which would stay slow to clear and to go through.
func reuse[M ~map[K]V, K comparable, V any](m *M, n int) M {
	if *m == nil || len(*m) > 8*n+256 {
		*m = make(M, n)
	}
	clear(*m)
	return *m
}

// New returns an object to overwrite.
func New[T any](p *Pool[*T]) *T {
	object := p.next()
	if *object == nil {
		*object = new(T)
	}
	return *object
}
