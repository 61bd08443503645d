// Package goal reads GOAL files, the schedules of LogGOPSim and ATLAHS, and runs them as programs.
//
// [Read] takes a file line by line (read.go, statement.go, line.go), looks up labels (labels.go), links each rank's
// operations (requirements.go), and makes sure that no message is left over (unreceived.go).
// The [Schedule] keeps times in nanoseconds, and an execution turns them to cycles (execution.go).
package goal
