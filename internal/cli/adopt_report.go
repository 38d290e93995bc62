package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/tool/adopt"
)

func (a *adoption) print(w io.Writer) {
	if a.Lock != "" {
		fmt.Fprintf(w, "Wrote %s. Commit it.\n", a.Lock)
	}
	if a.options.Follows {
		a.printFollowed(w)
		return
	}
	verb := "Adopted into"
	if a.DryRun {
		verb = "Would adopt into"
	} else if a.verifyOnly {
		verb = "Compared with"
	}
	fmt.Fprintf(w, "%s %s:\n  entries\t%s\n", verb, a.Collection, grouped(a.Fit))
	printCount(w, "written", a.Written, "")
	printCount(w, "verified", a.Verified, "")
	printCount(w, "different", a.Differences, "")
	printCount(w, "left out", a.Misfits, ", which do not fit")
	printCount(w, "not in the source", a.Stale, a.fateOfStale())
	printLosses(w, a.Result)
	fmt.Fprintf(w, "  memory before\t%s\n", memoryOf(a.SourceBytes, a.Fit))
	if a.DryRun {
		fmt.Fprintln(w, "Nothing was written.")
		return
	}
	fmt.Fprintf(w, "  memory after\t%s\n", memoryOf(a.CollectionBytes, a.Entries))
	if a.Entries > a.Fit {
		fmt.Fprintf(w, "  in all\t%s entries in the collection\n", grouped(a.Entries))
	}
	fmt.Fprintln(w, "The source is unchanged, and takes its memory until you delete it.")
}

func (a *adoption) fateOfStale() string {
	switch {
	case !a.options.Prune:
		return ", which stay; --prune deletes them"
	case a.readOnly():
		return ", which would be deleted"
	}
	return ", which were deleted"
}

// printLosses prints how the copies differ from their sources by design.
func printLosses(w io.Writer, r adopt.Result) {
	printByField(w, "rounded", r.RoundedFields, ", to the places or the unit of %s")
	printByField(w, "not stored", r.RepeatsKey, " of %s, which repeats the key")
	printCount(w, "expiry kept", r.ExpiryKept, "")
	if r.EarlyFields == nil {
		printCount(w, "expiry dropped", r.ExpiryDropped, ", since the collection has no ttl")
	} else {
		printCount(w, "expiry dropped", r.ExpiryDropped, ", whose copy or one of its fields outlives the source")
	}
	printByField(w, "field expiry dropped", r.EarlyFields, " of %s, since only a whole entry can expire")
	printCount(w, "expiry added", r.ExpiryAdded, ", which had none and take the collection's ttl")
}

func (a *adoption) printFollowed(w io.Writer) {
	fmt.Fprintf(w, "Applied the last changes to %s:\n  entries\t%s\n", a.Collection, grouped(a.Entries))
	printCount(w, "written", a.Written, "")
	printCount(w, "deleted", a.Deleted, "")
	printCount(w, "left out", a.Misfits, ", which do not fit")
	printLosses(w, a.Result)
	fmt.Fprintf(w, "  memory\t%s\n", memoryOf(a.CollectionBytes, a.Entries))
	fmt.Fprintln(w, "From now on, a change to the source does not reach the collection.")
}

// printCount prints a row of the report, unless its count is 0.
func printCount(w io.Writer, label string, n int64, note string) {
	if n > 0 {
		fmt.Fprintf(w, "  %s\t%s%s\n", label, grouped(n), note)
	}
}

// printByField prints a row for each field. The note has a %s for the field's name.
func printByField(w io.Writer, label string, counts map[string]int64, note string) {
	for _, field := range slices.Sorted(maps.Keys(counts)) {
		printCount(w, label, counts[field], fmt.Sprintf(note, shown(field)))
	}
}

func memoryOf(bytes, entries int64) string {
	switch {
	case bytes == 0:
		return "not measured"
	case entries == 0:
		return byteSize(bytes)
	}
	return english.Sprintf("%s, %.1f bytes an entry", byteSize(bytes), float64(bytes)/float64(entries))
}
