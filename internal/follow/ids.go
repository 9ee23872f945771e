package follow

import "slices"

// An idPair is a value that the system chose, and the model's number for it.
type idPair struct {
	id     string
	number int64
}

// An idList is the pairs that a run has made so far. It is a value: adding to it leaves its copies as they were.
type idList struct {
	table *idTable // shared by the lists that start with the same pairs
	count int
}

type idTable struct {
	pairs []idPair
	// The positions of those after the first few, which are quicker to scan.
	byID     map[string]int
	byNumber map[int64]int
}

const scannedIDs = 16

func (l idList) pairs() []idPair {
	if l.table == nil {
		return nil
	}
	return l.table.pairs[:l.count]
}

func (l idList) equal(other idList) bool {
	return l == other || slices.Equal(l.pairs(), other.pairs())
}

// numberOf returns the number that an id is paired with.
func (l idList) numberOf(id string) (number int64, paired bool) {
	pairs := l.pairs()
	at := slices.IndexFunc(pairs[:min(l.count, scannedIDs)], func(p idPair) bool { return p.id == id })
	if paired = at >= 0; !paired && l.count > scannedIDs {
		at, paired = l.table.byID[id]
	}
	if !paired || at >= l.count {
		return 0, false
	}
	return pairs[at].number, true
}

func (l idList) hasNumber(number int64) bool {
	if l.count > scannedIDs {
		if at, paired := l.table.byNumber[number]; paired {
			return at < l.count
		}
	}
	return slices.ContainsFunc(l.pairs()[:min(l.count, scannedIDs)], func(p idPair) bool { return p.number == number })
}

// with returns the list that has a pair, and false if its id or its number is paired otherwise.
func (l idList) with(pair idPair) (idList, bool) {
	if number, paired := l.numberOf(pair.id); paired || l.hasNumber(pair.number) {
		return l, paired && number == pair.number
	}
	if l.table == nil || l.count < len(l.table.pairs) && l.table.pairs[l.count] != pair {
		own := &idTable{}
		for _, earlier := range l.pairs() {
			own.add(earlier)
		}
		l.table = own
	}
	if l.count == len(l.table.pairs) {
		l.table.add(pair)
	}
	return idList{l.table, l.count + 1}, true
}

func (t *idTable) add(pair idPair) {
	if len(t.pairs) == scannedIDs {
		t.byID, t.byNumber = map[string]int{}, map[int64]int{}
	}
	if len(t.pairs) >= scannedIDs {
		t.byID[pair.id], t.byNumber[pair.number] = len(t.pairs), len(t.pairs)
	}
	t.pairs = append(t.pairs, pair)
}
