// Tritnet emulates fault-tolerant de Bruijn multicomputers. Run `tritnet help`, or see docs/commands.md.
package main

import (
	"os"

	"github.com/tritnet/tritnet/cmd/tritnet/cli"
	"github.com/tritnet/tritnet/configs"
)

func main() {
	os.Exit(cli.Main(configs.Builtin(), os.Args[1:], os.Stdout, os.Stderr))
}
