package topology

import "strings"

// Node is the number of a virtual node. It may be negative.
type Node int

// Code names a switch of the excess de Bruijn graph by digits from T, 0 and 1, where T is -1.
type Code string

// excessDigits lists the digits in code order.
const excessDigits = "T01"

// Number reads the code in base 2, so that both 1T and 01 are 1.
func (c Code) Number() Node {
	var n Node
	for i := range len(c) {
		n = 2*n + Node(strings.IndexByte(excessDigits, c[i])-1)
	}
	return n
}

// codeAt returns the code at a place in code order.
func codeAt(index, rank int) Code {
	digits := make([]byte, rank)
	for i := rank - 1; i >= 0; i-- {
		digits[i] = excessDigits[index%3]
		index /= 3
	}
	return Code(digits)
}

// codeIndex is the inverse of codeAt. It accepts either letter case.
func codeIndex(text string, rank int) (int, bool) {
	if len(text) != rank {
		return 0, false
	}
	index := 0
	for _, digit := range strings.ToUpper(text) {
		value := strings.IndexRune(excessDigits, digit)
		if value < 0 {
			return 0, false
		}
		index = 3*index + value
	}
	return index, true
}
