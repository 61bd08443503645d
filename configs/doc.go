// Package configs reads experiment files. docs/experiment.md describes the format.
//
// [Load] turns a file, the traces that it names and the flags that change it into the points of a study.
// It refuses whatever it could misread, with the file, the line and a remedy. Whether a value is in range,
// or a part exists, is up to the package that uses it; [Plan.Explain] traces that package's error to its line.
//
// To add a key, add its line to the table in schema.go. Loading, suggestions, --set, sweeps and the
// resolved configuration all follow from that table. A protocol's keys are its Spec's `yaml` tags.
package configs
