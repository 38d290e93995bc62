package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/shardgen/shardgen/examples/packages/debian"
)

// shownItems is how much of a list is printed.
const shownItems = 4

func describe(out io.Writer, name string, p debian.Package) {
	fmt.Fprintf(out, "\n%s %s (%s): %s\n", name, p.Version, p.Architecture, p.Summary)
	if p.Homepage.Valid {
		fmt.Fprintf(out, "  homepage   %s\n", p.Homepage.Value)
	}
	fmt.Fprintf(out, "  download   %d bytes\n", p.Size.Download)
	if p.Size.InstalledKib.Valid {
		fmt.Fprintf(out, "  installed  %d KiB\n", p.Size.InstalledKib.Value)
	}
	var depends []string
	for _, d := range p.Depends {
		depends = append(depends, requirement(d))
	}
	printList(out, "depends", depends)
	printList(out, "tags", p.Tags)
}

func requirement(d debian.Dependency) string {
	if d.Version == "" {
		return d.Name
	}
	return fmt.Sprintf("%s (%s %s)", d.Name, d.Op, d.Version)
}

func printList(out io.Writer, label string, items []string) {
	switch {
	case len(items) > shownItems:
		fmt.Fprintf(out, "  %-9s  %s and %d more\n", label, strings.Join(items[:shownItems], ", "), len(items)-shownItems)
	case len(items) > 0:
		fmt.Fprintf(out, "  %-9s  %s\n", label, strings.Join(items, ", "))
	}
}
