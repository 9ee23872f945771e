package smt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// After this many faults Z3 is not started again, and every new question is Unknown.
const maxStrikes = 8

var (
	errIrrational = errors.New("the solver's only example is irrational, and IML's reals are rational")
	errNotBytes   = errors.New("its string is not made of bytes")
	errWrongModel = errors.New("its example does not satisfy the formula")
)

// ask puts one question to Z3, and remembers the answer under the formula, unless a fault caused it.
func (s *Solver) ask(formula *Term, decide func(query) (Result, error)) Result {
	reason := "Z3 could not be run"
	// A second try tells a Z3 that was killed from one that this formula crashes.
	for range 2 {
		if err := s.Context.Err(); err != nil {
			s.err = err
			break
		}
		if s.z3 == nil && s.err == nil && len(s.strikes) < maxStrikes {
			s.z3, s.err = start()
		}
		if s.z3 == nil {
			break
		}
		s.Queries++
		// Each fault halves the wait, so that a Z3 that always hangs costs about two waits in all.
		q := query{z3: s.z3, formula: formula, steps: s.Budget.Steps, wait: s.Budget.Time >> len(s.strikes), isolated: s.Isolated, hasty: s.hasty}
		spare := context.AfterFunc(s.Context, s.z3.kill)
		answer, err := decide(q)
		if !spare() {
			s.Close()
			s.err = s.Context.Err()
			break
		}
		if err == nil {
			s.Memo.remember(formula, answer, s.Budget)
			return answer
		}
		s.Close()
		reason = "Z3 failed: " + err.Error()
		s.strikes = append(s.strikes, reason)
		if errors.Is(err, errHung) {
			break
		}
	}
	return Result{Reason: reason}
}

// A query is one formula on its way through Z3.
type query struct {
	z3       *process
	formula  *Term
	steps    int
	wait     time.Duration
	isolated bool
	hasty    bool
	abstract bool // calls are unknowns
	lemmas   []Lemma
}

func (q query) decide() (Result, error) {
	script := newScript(q.formula, q.lemmas, newNumbering(q.formula, q.lemmas))
	result, err := q.check(script)
	if err == nil && result.Status == Sat && script.numbering != nil {
		result, err = q.shorten(result, script.shortness(q.formula))
	}
	if errors.Is(err, errNoText) {
		script = newScript(q.formula, q.lemmas, nil)
		result, err = q.check(script)
	}
	if errors.Is(err, errNotBytes) {
		// Confining strings to bytes slows Z3 down, and is seldom needed.
		script.assert(bytesOnly(q.formula), nil)
		result, err = q.check(script)
	}
	// Z3's models of data and maps are not always usable, and a restart would not change that.
	if errors.Is(err, errIrrational) || isUnusable(err) && q.formula.compound {
		return Result{Reason: err.Error()}, nil
	}
	return result, err
}

func isUnusable(err error) bool {
	return errors.Is(err, errUnreadable) || errors.Is(err, errNotBytes) || errors.Is(err, errWrongModel)
}

// shorten prefers a model whose strings are short to the one that was found.
func (q query) shorten(found Result, short *Term) (Result, error) {
	if short.IsTrue() {
		return found, nil
	}
	script := newScript(q.formula, nil, newNumbering(q.formula, nil))
	script.assert(short, nil)
	result, err := q.check(script)
	if err == nil && result.Status != Sat || isUnusable(err) || errors.Is(err, errNoText) || errors.Is(err, errIrrational) {
		return found, nil
	}
	return result, err
}

// manyTerms is about the size of two steps of a small spec.
const manyTerms = 300

// commands chooses among Z3's ways to decide a script. Each is tried if the one before gives up.
func (q query) commands(script *script) []string {
	const plain = "(check-sat)"
	switch {
	case q.lemmas != nil:
		// Lemmas are only matched against terms, and only so often: Z3 hardly counts that as work.
		instances := 200
		if q.z3.atLeast(4, 15) {
			instances = 1000 // it needs more for the same proofs
		}
		return []string{fmt.Sprintf("(check-sat-using (using-params smt :mbqi false :auto_config false :qi.max_instances %d :qi.eager_threshold 4 :qi.lazy_threshold 4))", instances)}
	case script.nonlinear:
		// Inside a scope, plain check-sat uses only the incremental core, which is weak here.
		return []string{"(check-sat-using default)"}
	case script.terms > manyTerms:
		// On many linear cases, the older arithmetic is quicker, but decides fewer. The default can stall there, in cuts that it does not count as work.
		return []string{"(check-sat-using (using-params smt :auto_config false :arith.solver 2))", plain}
	}
	return []string{plain}
}

func (q query) status(script *script) (status sexp, err error) {
	setup := q.z3.leaveScope(q.isolated) + "(push)" + script.String()
	for _, command := range q.commands(script) {
		if status, err = q.one(setup + q.limited(command)); err != nil || status.atom != "unknown" || q.hasty {
			break
		}
		setup = ""
	}
	return status, err
}

func (q query) check(script *script) (result Result, err error) {
	status, err := q.status(script)
	switch {
	case err != nil:
		return Result{}, err
	case status.atom == "unsat":
		return Result{Status: Unsat}, nil
	case status.atom == "unknown", status.atom == "sat" && q.lemmas != nil:
		return Result{Reason: "the solver did not decide it within its budget"}, nil
	case status.atom != "sat":
		return Result{}, unexpected(status)
	}
	model, err := q.model(script)
	if err == nil && !q.abstract && !model.satisfies(q.formula) {
		err = errWrongModel
	}
	return Result{Status: Sat, Model: model}, err
}

func (q query) limited(check string) string {
	return fmt.Sprintf("(set-option :rlimit %d)%s(set-option :rlimit 0)", q.steps, check)
}

// one sends commands that have one reply between them. Z3 carries on after an error, with the
// assertion dropped, so any further reply is fatal.
func (q query) one(commands string) (sexp, error) {
	replies, err := q.z3.exchange(commands, q.wait)
	if err != nil {
		return sexp{}, err
	}
	if len(replies) != 1 {
		return sexp{}, unexpected(sexp{list: replies})
	}
	return replies[0], nil
}

func unexpected(reply sexp) error { return fmt.Errorf("it answered %.200q", reply) }

// values returns the values of SMT-LIB expressions in the current model.
func (q query) values(count int, expression func(i int) string) ([]sexp, error) {
	if count == 0 {
		return nil, nil
	}
	expressions := make([]string, count)
	for i := range expressions {
		expressions[i] = expression(i)
	}
	reply, err := q.one("(get-value (" + strings.Join(expressions, " ") + "))")
	if err != nil {
		return nil, err
	}
	var values []sexp
	for _, pair := range reply.list {
		if len(pair.list) == 2 {
			values = append(values, pair.list[1])
		}
	}
	if len(values) != count {
		return nil, unexpected(reply)
	}
	return values, nil
}

func (q query) model(script *script) (Model, error) {
	if err := q.inventTexts(script); err != nil {
		return nil, err
	}
	variables := q.formula.Vars()
	values, err := q.values(len(variables), variableName)
	if err != nil {
		return nil, err
	}
	model := Model{}
	for i, variable := range variables {
		var value *Term
		if variable.sort == StringSort && script.numbering == nil {
			var text string
			text, err = q.bytes(variableName(i), values[i])
			value = String(text)
		} else {
			value, err = valueReader{numbering: script.numbering}.value(values[i], variable.sort)
		}
		if err != nil {
			return nil, err
		}
		model[variable.text] = value
	}
	return model, nil
}

// inventTexts gives each numbered string whose length matters a text as long as the model says.
func (q query) inventTexts(script *script) error {
	if script.numbering == nil {
		return nil
	}
	var asked []*Term
	for _, length := range script.lengths {
		asked = append(asked, length.args[0], length)
	}
	values, err := q.values(len(asked), func(i int) string { return script.expression(asked[i]) })
	if err != nil {
		return err
	}
	for pair := range slices.Chunk(values, 2) {
		number, numberErr := valueReader{}.number(pair[0])
		length, lengthErr := valueReader{}.number(pair[1])
		size, fits := length.Int64()
		if numberErr != nil || lengthErr != nil || !fits || script.invent(number.String(), size) != nil {
			return errNoText
		}
	}
	return nil
}

// bytes returns the value of a string variable. Z3 4.8 prints backslashes ambiguously,
// so a string that shows one is read character by character.
func (q query) bytes(name string, printed sexp) (string, error) {
	if printed.quoted && !strings.Contains(printed.atom, `\`) {
		return printed.atom, nil
	}
	// No string is longer than its printed form, and past its end the code is -1.
	codes, err := q.values(len(printed.String()), func(i int) string {
		return fmt.Sprintf("(str.to_code (str.at %s %d))", name, i)
	})
	var text []byte
	for _, code := range codes {
		n, err := valueReader{}.number(code)
		switch b, _ := n.Int64(); {
		case err != nil:
			return "", unexpected(code)
		case b > 0xff:
			return "", errNotBytes
		case b >= 0:
			text = append(text, byte(b))
		}
	}
	return string(text), err
}
