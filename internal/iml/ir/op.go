package ir

import (
	"github.com/specloom/specloom/internal/diag"
	"github.com/specloom/specloom/internal/num"
)

// An Op is an operation that IML cannot define for itself. Arithmetic and order serve both ints and reals.
type Op uint8

// The operations.
const (
	Not Op = iota
	Equal
	Less
	LessEqual
	Add
	Subtract
	Multiply
	Negate
	Divide   // of ints, Euclidean; x / 0 = 0
	Modulo   // never negative, but x mod 0 = x
	Quotient // of reals; x /. 0. = 0.
	Power    // to the magnitude of an int
	ToReal
	Truncate
	Digits    // an int that is not negative, as a string
	Natural   // a string of digits as an int; else -1
	Substring // the string, a start and a length
	Concat
	Length
	HasPrefix // the whole, then the part
	HasSuffix
	Contains

	// The rest are on lists and maps.

	Head // of the empty list, the simplest value of its type
	Tail // of the empty list, itself
	MapConst
	MapAdd // the map, a key and a value
	MapGet // the map, then a key
	MapDefault
	Union
	Intersection
	Difference
	Complement
)

// The tags of a list.
const (
	Nil  = iota
	Cons // holds a pair
)

// The largest values that a program may compute.
const (
	MaxBits  = 1 << 18 // of a numerator and its denominator together
	MaxBytes = 1 << 20
)

// NumberTooLarge reports a result beyond MaxBits.
func NumberTooLarge(at diag.Span) *diag.Diagnostic {
	return at.Errorf("this number grows past %d bits", MaxBits).Hintf("look for a repeated multiplication")
}

// StringTooLong reports a result beyond MaxBytes.
func StringTooLong(at diag.Span) *diag.Diagnostic {
	return at.Errorf("this string grows past %d bytes", MaxBytes).Hintf("look for a repeated `^`")
}

// Effort returns what arithmetic on x costs, in steps: reducing a fraction takes quadratic time.
func Effort(x num.Num) int {
	words := x.Bits() / 64
	return words * (4 + words/32)
}

// Raise returns base to the magnitude of exponent, by squaring. The exponent must fit 64 bits.
func Raise[T any](base T, exponent int64, one T, multiply func(x, y T) T) T {
	result := one
	for ; exponent != 0; exponent /= 2 {
		if exponent%2 != 0 {
			result = multiply(result, base)
		}
		if exponent/2 != 0 {
			base = multiply(base, base)
		}
	}
	return result
}

// ExponentTooLarge reports an exponent that Raise cannot take.
func ExponentTooLarge(at diag.Span) *diag.Diagnostic {
	return at.Errorf("this exponent does not fit 64 bits").Hintf("use a smaller one")
}
