package num

import (
	"encoding/binary"
	"math/big"
)

// AppendKey adds bytes that only x has, and that show where they end. For a large number they take far less time than its digits.
func (x Num) AppendKey(data []byte) []byte {
	r := x.Rat()
	data = append(data, byte(r.Sign()+1))
	for _, part := range []*big.Int{r.Num(), r.Denom()} {
		magnitude := part.Bytes()
		data = append(binary.AppendUvarint(data, uint64(len(magnitude))), magnitude...)
	}
	return data
}

// FromKey is the inverse of [Num.AppendKey].
func FromKey(key []byte) Num {
	// The parts are set in place, as they are in their lowest terms already.
	r, rest := big.NewRat(1, 1), key[1:]
	for _, part := range []*big.Int{r.Num(), r.Denom()} {
		size, start := binary.Uvarint(rest)
		part.SetBytes(rest[start:][:size])
		rest = rest[start:][size:]
	}
	if key[0] == 0 {
		r.Neg(r)
	}
	return FromRat(r)
}
