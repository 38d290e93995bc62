package doctor

import (
	"fmt"
	"slices"
)

// mergeByCode makes one finding about a collection of all those about its partitions that have the same code.
func mergeByCode(collection string, findings []Finding) (merged []Finding) {
	var codes []string
	byCode := map[string][]Finding{}
	for _, f := range findings {
		if byCode[f.Code] == nil {
			codes = append(codes, f.Code)
		}
		byCode[f.Code] = append(byCode[f.Code], f)
	}
	for _, code := range codes {
		merged = append(merged, merge(collection, byCode[code]))
	}
	return merged
}

func merge(collection string, alike []Finding) Finding {
	first := alike[0]
	if len(alike) == 1 {
		return first
	}
	remedy := first.Remedy
	if slices.ContainsFunc(alike, func(f Finding) bool { return f.Remedy != remedy }) {
		remedy += "; and likewise for the other partitions, whose remedies --json lists"
	}
	problem := fmt.Sprintf("in %d partitions, such as %s: %s", len(alike), first.Subject, first.Problem)
	return Finding{Code: first.Code, Subject: collection, Problem: problem, Remedy: remedy, Partitions: alike}
}
