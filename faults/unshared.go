package faults

// Unshared returns the trials of a block that the machine survives with no processor serving two nodes.
func (e *Evaluator) Unshared(block int64) uint64 {
	e.strike(block)
	return e.batch.Unshared()
}
