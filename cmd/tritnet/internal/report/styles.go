package report

import (
	"slices"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/internal/lists"
)

// places gives the position of each value of each key in the experiment. Tables may be sorted otherwise, or lack some.
type places map[string]map[string]int

// placesOf takes the order of the points, and for cases that of the file if only some of them were run.
func placesOf(points rows, cases []string) places {
	values := map[string][]string{}
	for _, key := range points.labels() {
		values[key] = lists.Map(points.split(key), func(own rows) string { return own[0].text(key) })
	}
	if cases != nil {
		values["case"] = lists.Map(cases, render.Printable)
	}
	all := places{}
	for key, texts := range values {
		all[key] = map[string]int{}
		for i, text := range texts {
			all[key][text] = i
		}
	}
	return all
}

// splitInOrder groups the rows by one key, in the experiment's order, so that all legends read alike.
func (rs rows) splitInOrder(key string) []rows {
	place := func(group rows) int { return group[0].places[key][group[0].text(key)] }
	return slices.SortedStableFunc(slices.Values(rs.split(key)), func(a, b rows) int { return place(a) - place(b) })
}

// stylesOf gives each of at most chart.Styles groups the style of its value of a key, which is the same in every plot.
// Where a key has more values than there are styles, a group whose own is taken gets a free one.
func stylesOf(groups []rows, key string) []int {
	styles := slices.Repeat([]int{-1}, len(groups))
	for i, group := range groups {
		if place, known := group[0].places[key][group[0].text(key)]; known && !slices.Contains(styles, place%chart.Styles) {
			styles[i] = place % chart.Styles
		}
	}
	for i := range styles {
		for free := 0; styles[i] < 0; free++ {
			if !slices.Contains(styles, free) {
				styles[i] = free
			}
		}
	}
	return styles
}
