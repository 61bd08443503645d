package rewire

// Bound returns the Moore bound for switches of up to these degrees, or the reason why they cannot be linked.
func Bound(degrees []int) (float64, error) {
	usable, err := Problem{Degrees: degrees}.usableDegrees()
	if err != nil {
		return 0, err
	}
	return mooreBound(usable), nil
}
