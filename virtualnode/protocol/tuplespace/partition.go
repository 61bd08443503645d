package tuplespace

import "hash/crc32"

// Partition returns which of n partitions holds the tuples that begin with this value. A whole number
// lies in the one of its remainder, and any other value in the one of its hash.
func (v Value) Partition(n int) int {
	if v.typ == IntType {
		return (int(v.Int()%int64(n)) + n) % n
	}
	return int(int64(crc32.ChecksumIEEE([]byte(v.String()))) % int64(n))
}

// Partition returns which of n partitions holds the tuple. The empty tuple lies in the first.
func (t Tuple) Partition(n int) int {
	if len(t) == 0 {
		return 0
	}
	return t[0].Partition(n)
}

// Partition returns which of n partitions holds all that the template matches, if its first field fixes that.
func (tm Template) Partition(n int) (p int, fixed bool) {
	if len(tm) == 0 {
		return 0, true
	}
	return tm[0].lo.Partition(n), tm[0].mode == exact
}

// Partition returns the only one of n partitions that the operation can touch, if there is such a one.
func (op *Op) Partition(n int) (p int, fixed bool) {
	switch uses := kinds[op.Kind].uses; {
	case op.Kind == OpCustom, uses&(usesTuple|usesTemplate) == 0:
		return 0, false
	case uses&usesTemplate == 0:
		return op.Tuple.Partition(n), true
	default:
		p, fixed = op.Template.Partition(n)
		return p, fixed && (uses&usesTuple == 0 || p == op.Tuple.Partition(n))
	}
}
