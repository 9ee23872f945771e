package num

import (
	"math/big"
	"testing"
)

// samples crowd around each size at which a fast path must give way.
func samples() (list []*big.Rat) {
	for _, centre := range []string{"0", "7", "2147483648", "3037000500", "4294967296", "4611686018427387904", "9223372036854775808", "18446744073709551616", "1/3", "7/2", "1/256", "2147483647/2147483646", "1/2147483648", "9223372036854775808/3", "1/9223372036854775807", "1/9223372036854775808", "18446744073709551617/2"} {
		for offset := int64(-1); offset <= 1; offset++ {
			r, _ := new(big.Rat).SetString(centre)
			r.Add(r, big.NewRat(offset, 1))
			list = append(list, r, new(big.Rat).Neg(r))
		}
	}
	return list
}

func check(t *testing.T, got Num, want *big.Rat, operation ...any) {
	t.Helper()
	_, small := got.Int64()
	if got.Rat().Cmp(want) != 0 || got.String() != want.RatString() || got.IsInt() != want.IsInt() || got.Sign() != want.Sign() || small != (want.IsInt() && want.Num().IsInt64()) {
		t.Errorf("%v: got %s (small: %t), want %s", operation, got, small, want.RatString())
	}
}

func whole(n *big.Int) *big.Rat { return new(big.Rat).SetInt(n) }

func TestArithmetic(t *testing.T) {
	for _, a := range samples() {
		x := FromRat(a)
		check(t, x.Neg(), new(big.Rat).Neg(a), "-", x)
		check(t, FromKey(x.AppendKey(nil)), a, "the key of", x)
		check(t, x.Floor(), whole(new(big.Int).Div(a.Num(), a.Denom())), "floor", x)
		check(t, x.Trunc(), whole(new(big.Int).Quo(a.Num(), a.Denom())), "trunc", x)
		if want := a.Num().BitLen() + a.Denom().BitLen(); x.Bits() != want {
			t.Errorf("%s has %d bits, want %d", x, x.Bits(), want)
		}
		for _, b := range samples() {
			y := FromRat(b)
			check(t, x.Add(y), new(big.Rat).Add(a, b), x, "+", y)
			check(t, x.Sub(y), new(big.Rat).Sub(a, b), x, "-", y)
			check(t, x.Mul(y), new(big.Rat).Mul(a, b), x, "*", y)
			if x.Cmp(y) != a.Cmp(b) {
				t.Errorf("%s against %s: got %d", x, y, x.Cmp(y))
			}
			exact, quotient, remainder := new(big.Rat), new(big.Int), new(big.Int).Set(a.Num())
			if b.Sign() != 0 {
				exact.Quo(a, b)
				quotient.DivMod(a.Num(), b.Num(), remainder)
			}
			check(t, x.Quo(y), exact, x, "/.", y)
			if a.IsInt() && b.IsInt() {
				q, r := x.DivMod(y)
				check(t, q, whole(quotient), x, "/", y)
				check(t, r, whole(remainder), x, "mod", y)
			}
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"42": "42", "+7": "7", "-3.14": "-157/50", "1.": "1", "2e3": "2000", "1.e-2": "1/100", "-2/6": "-1/3",
		"010": "10", "010/3": "10/3", "010.5": "21/2", "0100000000000000000000": "100000000000000000000",
	} {
		if got, ok := Parse(text); !ok || got.String() != want {
			t.Errorf("%s: got %s, %t; want %s", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "-", ".5", "1/0", "1/-2", "1.5/2", "0x10", "1_000", "1e", "1e10000", "1 ", "1\n", "NaN"} {
		if got, ok := Parse(text); ok {
			t.Errorf("%q was read as %s", text, got)
		}
	}
}

func TestTextReadsBack(t *testing.T) {
	for _, want := range samples() {
		x := FromRat(want)
		got, _ := Parse(x.String())
		check(t, got, want, "String", x)
		decimal, ends := x.Decimal()
		if below := want.Denom(); ends != (below.TrailingZeroBits() == uint(below.BitLen()-1)) { // no sample has a fifth
			t.Errorf("the decimals of %s end: %t", x, ends)
		}
		if ends {
			got, _ = Parse(decimal)
			check(t, got, want, "Decimal", x)
		}
	}
}
