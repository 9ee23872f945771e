package codec

import "unsafe"

// A Table looks after a field of the model that is a map of plain values. Filling a map is most of
// the cost of decoding it, and a step changes few entries. So a step is undone by comparing the
// entries that were written with those that were read, and putting back only those that differ.
type Table[M ~map[K]V, K, V comparable] struct {
	own           M
	read, written []Entry[K, V] // sorted
	canUndo       bool          // written is what own holds now
}

// Begin returns the empty map that Add fills with n entries.
func (t *Table[M, K, V]) Begin(n int) M {
	t.read, t.canUndo = t.read[:0], false
	return reuse(&t.own, n)
}

// Add takes the entries in the order in which they were written.
func (t *Table[M, K, V]) Add(e Entry[K, V]) {
	t.own[e.Key], t.read = e.Value, append(t.read, e)
}

// Entries returns the entries of the field's map. The caller sorts them in place, and writes them.
func (t *Table[M, K, V]) Entries(m M) []Entry[K, V] {
	entries := t.written[:0]
	if len(m) > 0 {
		for key, value := range m {
			entries = append(entries, Entry[K, V]{key, value})
		}
	}
	t.written, t.canUndo = entries, *(*unsafe.Pointer)(unsafe.Pointer(&m)) == *(*unsafe.Pointer)(unsafe.Pointer(&t.own))
	return entries
}

// Undo puts the map back as it was read. It returns false, and the map has to be read again, unless
// the step was written and left the same map in the field.
func (t *Table[M, K, V]) Undo(compare func(a, b *K) int) bool {
	if !t.canUndo {
		return false
	}
	t.canUndo = false
	for read, written := t.read, t.written; len(read)+len(written) > 0; {
		switch {
		case len(read) > 0 && len(written) > 0 && read[0].Key == written[0].Key:
			if read[0].Value != written[0].Value {
				t.own[read[0].Key] = read[0].Value
			}
			read, written = read[1:], written[1:]
		case len(written) == 0 || len(read) > 0 && compare(&read[0].Key, &written[0].Key) < 0:
			t.own[read[0].Key], read = read[0].Value, read[1:]
		default:
			delete(t.own, written[0].Key)
			written = written[1:]
		}
	}
	return true
}
