package cli

import (
	"fmt"
	"io"

	"github.com/shardgen/shardgen/internal/tool/adopt"
)

func problemLine(p adopt.Problem) string {
	switch {
	case p.Key == "":
		return p.Cause
	case p.Element != "":
		return fmt.Sprintf("%s[%s]: %s", shown(p.Key), shown(p.Element), p.Cause)
	}
	return shown(p.Key) + ": " + p.Cause
}

func (a *adoption) print(w io.Writer) {
	if a.Lock != "" {
		fmt.Fprintf(w, "Wrote %s. Commit it.\n", a.Lock)
	}
	verb := "Adopted into"
	if a.DryRun {
		verb = "Would adopt into"
	} else if a.verifyOnly {
		verb = "Compared with"
	}
	fmt.Fprintf(w, "%s %s:\n  entries\t%s\n", verb, a.Collection, grouped(a.Fit))
	for _, row := range []struct {
		label string
		n     int64
		note  string
	}{
		{"written", a.Written, ""},
		{"verified", a.Verified, ""},
		{"different", a.Differences, ""},
		{"left out", a.Misfits, ", which do not fit"},
		{"rounded", a.Rounded, ", to their field's places or unit"},
		{"expiry kept", a.ExpiryKept, ""},
		{"expiry dropped", a.ExpiryDropped, ", since the collection has no ttl"},
		{"expiry added", a.ExpiryAdded, ", which had none and take the collection's ttl"},
	} {
		if row.n > 0 {
			fmt.Fprintf(w, "  %s\t%s%s\n", row.label, grouped(row.n), row.note)
		}
	}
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

func memoryOf(bytes, entries int64) string {
	switch {
	case bytes == 0:
		return "not measured"
	case entries == 0:
		return byteSize(bytes)
	}
	return english.Sprintf("%s, %.1f bytes an entry", byteSize(bytes), float64(bytes)/float64(entries))
}
